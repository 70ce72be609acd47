//! Reads other repositories over git's transports. The only code that may use the network.

use std::path::Path;

use tempfile::TempDir;

use super::{Git, Oid, Repo};
use crate::error::{Error, IoContext, Result};

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// An address that git can only take for a repository: not an option, and not a helper to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Url(String);

impl Url {
    /// A relative path is taken from `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        let (scheme, rest) = text
            .split_once("://")
            .map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
        let authority = rest.split('/').next().unwrap_or(rest);
        let names_helper = text
            .split_once("::")
            .is_some_and(|(helper, _)| !helper.contains(['/', '[']));
        if rest.is_empty()
            || names_helper
            || text.contains(char::is_control)
            || authority
                .split(['@', ':', '['])
                .any(|part| part.starts_with('-'))
            || scheme.is_some_and(|scheme| !SCHEMES.contains(&scheme))
        {
            return Err(Error::refused(format!(
                "`{}` is not the address of a repository.",
                crate::fact::redact(text)
            ))
            .hint("Give a path, `user@host:path`, or an https, http, ssh, git or file URL."));
        }
        Ok(Self(if is_path(text) {
            base.join(text).to_string_lossy().into()
        } else {
            text.into()
        }))
    }

    /// What is left without the scheme, the user and `.git`, to compare two spellings of one address.
    fn essence(&self) -> String {
        let rest = self.0.split_once("://").map_or(&*self.0, |(_, rest)| rest);
        let real = Path::new(rest)
            .is_absolute()
            .then(|| Path::new(rest).canonicalize().ok())
            .flatten();
        let place = match real {
            Some(real) => real.to_string_lossy().into(),
            None => rest
                .split_once('@')
                .map_or(rest, |(_, host)| host)
                .replacen(':', "/", 1),
        };
        place
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .trim_end_matches('/')
            .into()
    }
}

/// Whether git takes `address` for a path: it has no colon before its first slash.
pub fn is_path(address: &str) -> bool {
    Path::new(address).is_absolute() || !address.split('/').next().unwrap_or(address).contains(':')
}

/// The newest commit of another repository, with its trees and, where the server allows, no file.
pub struct ThinClone {
    pub repo: Repo,
    pub head: Oid,
    _directory: TempDir,
}

impl ThinClone {
    /// Downloads those of `blobs` that are not here, in one request.
    pub fn fetch(&self, blobs: impl IntoIterator<Item = Oid>) -> Result<()> {
        let objects = self.repo.objects()?;
        let missing: String = blobs
            .into_iter()
            .filter(|&oid| !objects.has(oid))
            .map(|oid| format!("{oid}\n"))
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let quietly = [
            "--git-dir=.",
            "-c",
            "fetch.negotiationAlgorithm=noop",
            "-c",
            "maintenance.auto=false",
            "fetch",
            "-q",
        ];
        let only_blobs = [
            "--no-tags",
            "--no-write-fetch-head",
            "--recurse-submodules=no",
            "--filter=blob:none",
            "--stdin",
        ];
        online(self.repo.directory(), &quietly)
            .args(only_blobs)
            .arg("origin")
            .input(missing)
            .run()
    }
}

fn online(directory: &Path, args: &[&str]) -> Git {
    Git::new(directory, args).elsewhere().online()
}

impl Repo {
    /// Whether a remote is a URL, rather than a path on this machine.
    pub fn has_hosted_remote(&self) -> Result<bool> {
        let is_hosted = |address: &str| !is_path(address) && !address.starts_with("file://");
        let mut settings = self.config()?.iter();
        Ok(settings.any(|(key, address)| {
            key.starts_with("remote.") && key.ends_with(".url") && is_hosted(address)
        }))
    }

    /// Whether `url` is where this repository itself was cloned from.
    pub fn is_origin(&self, url: &Url) -> Result<bool> {
        let own = self
            .config()?
            .get("remote.origin.url")
            .and_then(|own| Url::parse(own, self.directory()).ok());
        Ok(own.is_some_and(|own| own.essence() == url.essence()))
    }

    /// The commit of the default branch at `url`.
    pub fn remote_head(&self, url: &Url) -> Result<Oid> {
        let listed = online(self.directory(), &["ls-remote", "--", &url.0, "HEAD"]).text()?;
        let head = listed
            .lines()
            .find_map(|line| Oid::parse(line.strip_suffix("\tHEAD")?));
        head.ok_or_else(|| Error::failed("its default branch has no commit"))
    }

    /// Clones into a temporary directory, which goes when the result is dropped.
    pub fn thin_clone(&self, url: &Url) -> Result<ThinClone> {
        let directory = tempfile::tempdir().on("create", "a temporary directory")?;
        let thin = [
            "clone",
            "-q",
            "--bare",
            "--no-local",
            "--depth=1",
            "--filter=blob:none",
            "--no-tags",
            "--template=",
        ];
        online(self.directory(), &thin)
            .args(["--origin=origin", "--", &url.0])
            .arg(directory.path())
            .run()?;
        let repo = Repo::bare(directory.path())?;
        let head = repo
            .head
            .ok_or_else(|| Error::failed("its default branch has no commit"))?;
        Ok(ThinClone {
            repo,
            head,
            _directory: directory,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Url> {
        Url::parse(text, Path::new("/base"))
    }

    #[test]
    fn an_address_is_never_an_option_or_a_helper() {
        for text in [
            "",
            "--upload-pack=x",
            "ext::sh -c x",
            "fd::3",
            "x://a/b",
            "ssh://-oX=y/a",
            "u@-oX:a",
            "a\nb",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
        for text in [
            "https://example.com/a-b.git",
            "git@example.com:a/b",
            "ssh://[::1]/a",
            "/srv/a.git",
        ] {
            assert_eq!(parse(text).unwrap().0, text);
        }
        assert_eq!(
            Path::new(&parse("../a.git").unwrap().0),
            Path::new("/base/../a.git")
        );
    }

    #[test]
    fn spellings_of_one_address_compare_equal() {
        let essence = |text| parse(text).unwrap().essence();
        assert_eq!(
            essence("git@example.com:a/b.git"),
            essence("https://example.com/a/b/")
        );
        assert_ne!(
            essence("git@example.com:a/b.git"),
            essence("https://example.com/a/c")
        );
    }
}
