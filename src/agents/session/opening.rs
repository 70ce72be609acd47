//! What a session is told at its start: whatever the block lacks or has wrong.

use rustc_hash::FxHashMap;

use super::Teller;
use super::message::Cap;
use super::state::{Key, claim_offer};
use crate::agents::install;
use crate::block::Layout;
use crate::config::Style;
use crate::fact::{self, Kind, Status};
use crate::recall::select;
use crate::store::{Record, Scope};
use crate::{drift, handoff, text};

const WARNINGS: Cap = Cap {
    lines: 5,
    bytes: 1200,
};
const SECTION: Cap = Cap {
    lines: 8,
    bytes: 1500,
};
const BRIEF: Cap = Cap::lines(12);
const HANDOFF_BYTES: usize = 2500;
/// An overview is due for another look after this many code commits.
const OVERVIEW_COMMITS: usize = 20;

const SET_UP: &str = "This repository has no git-memory store. At a good moment, offer once to set one up with \
                      `git memory init`, or `git memory build --apply` to draft its first facts. Run neither unasked.";

impl Teller<'_> {
    /// A part that fails is left out, since the others are worth having without it.
    pub(super) fn opening(&mut self, readable: &[&Record]) {
        self.offer();
        if let Ok(Some(summary)) = handoff::for_branch(self.workspace) {
            let end = (0..=HANDOFF_BYTES.min(summary.len()))
                .rfind(|&end| summary.is_char_boundary(end))
                .unwrap_or(0);
            let shown = [
                summary[..end].trim_end(),
                if end < summary.len() { "…" } else { "" },
            ]
            .concat();
            self.message
                .paragraph(Key::new("handoff", &summary), &shown);
        }
        self.drift_warnings(readable);
        self.own_facts(readable);
        self.local_facts();
        if self.workspace.has_store() {
            self.block(readable);
        }
    }

    fn offer(&mut self) {
        let repo = &self.workspace.repo;
        if !self.workspace.has_store() {
            if claim_offer(repo, "set-up") {
                self.message.paragraph(Key::new("offer", SET_UP), SET_UP);
            }
            return;
        }
        let Some(Record { fact: overview, .. }) = self.store.overview() else {
            return;
        };
        let behind = drift::overview_behind(self.workspace, self.store)
            .ok()
            .flatten()
            .unwrap_or(0);
        // New words or a new verification start the count again.
        let verified = overview.verified.as_deref().unwrap_or("never");
        let version = fact::digest(&format!("{verified} {}", overview.text));
        if behind >= OVERVIEW_COMMITS
            && claim_offer(
                repo,
                &format!("overview-{version}-{}", behind / OVERVIEW_COMMITS),
            )
        {
            let words = format!(
                "The overview is {behind} code commits old. At a good moment, offer once to refresh it with \
                 `git memory build --apply --refresh`, or to confirm it with `git memory verify {}`. Run neither unasked.",
                overview.id.argument()
            );
            self.message.paragraph(Key::new("offer", &words), &words);
        }
    }

    fn drift_warnings(&mut self, readable: &[&Record]) {
        let findings = drift::assess(self.workspace, readable).unwrap_or_default();
        let records: FxHashMap<_, _> = readable
            .iter()
            .map(|record| (&record.fact.id, *record))
            .collect();
        let mut alerts: Vec<_> = findings
            .iter()
            .filter(|finding| finding.level.is_alert())
            .collect();
        alerts.sort_by_key(|finding| finding.level != drift::Level::Stale);
        let warning = |finding: &drift::Finding| {
            let record = records.get(&finding.id)?;
            let (fact, key) = (&record.fact, Key::of(record));
            let reason = finding
                .reasons
                .first()
                .map(|reason| text::clip(&reason.to_string(), 160))
                .unwrap_or_default();
            let (id, level) = (fact.id.short(), finding.level.as_str());
            let quote = self
                .message
                .is_new(key)
                .then(|| format!(" \"{}\"", text::clip(&fact.text, 80)));
            let line = format!("{id} [{level}]{}: {reason}", quote.unwrap_or_default());
            Some((
                (Key::new("drift", id), text::printable(&line).into_owned()),
                key,
            ))
        };
        let (lines, facts): (Vec<_>, Vec<_>) = alerts
            .into_iter()
            .filter_map(warning)
            .filter(|((key, _), _)| self.message.is_new(*key))
            .collect();
        let (count, heading) = (
            lines.len(),
            "The code has moved on from these facts, so check them before relying on them:",
        );
        let listed = self.message.list(heading, WARNINGS, lines);
        self.warned.extend(&facts[..listed]);
        if listed > 0 {
            self.message.more(count - listed, "git memory drift");
        }
    }

    pub(super) fn own_facts(&mut self, readable: &[&Record]) {
        let Some(agent) = self.session.agent else {
            return;
        };
        let own = readable
            .iter()
            .copied()
            .filter(|record| record.fact.agent.is_some())
            .collect();
        let slug = text::shell_word(agent);
        self.facts(
            &format!("For the agent {slug}:"),
            SECTION,
            own,
            Some(&format!("git memory brief --agent {slug}")),
        );
    }

    fn local_facts(&mut self) {
        let is_wanted = |record: &&Record| {
            record.scope == Scope::Local
                && record.fact.status != Status::Rejected
                && record.superseded_by.is_empty()
                && select::is_for(record, self.session.agent)
        };
        let mut local: Vec<&Record> = self.store.records.iter().rev().filter(is_wanted).collect();
        local.sort_by_key(|record| (!record.is_live(), !record.fact.pinned));
        self.facts(
            "Kept in this clone only:",
            SECTION,
            local,
            Some("git memory ls --all --scope local"),
        );
    }

    fn block(&mut self, readable: &[&Record]) {
        let options = self.workspace.settings.map;
        let loaded = install::block_for(self.workspace, self.session.engine);
        match loaded {
            None => {
                let mut settings = self.workspace.settings.clone();
                settings.map.bytes = options.bytes.min(self.message.room());
                let version = options.version.unwrap_or_default();
                let layout = crate::block::render_store(self.store, &settings, version).layout;
                let block = layout.to_string();
                let lines: Vec<&str> = block
                    .lines()
                    .filter(|line| !line.starts_with("<!--"))
                    .collect();
                self.message
                    .paragraph(Key::new("block", ""), lines.join("\n").trim());
            }
            Some(block) if options.style != Style::Pointer => {
                self.corrections(&Layout::parse(&block), readable)
            }
            Some(_) => {}
        }
        if options.style == Style::Pointer {
            let brief = select::most_important(self.store, self.session.agent, BRIEF.lines);
            self.facts("The facts to know first:", BRIEF, brief, None);
        }
    }

    /// A merge on a forge, or a fact file edited by hand, leaves the block behind the facts.
    fn corrections(&mut self, loaded: &Layout, readable: &[&Record]) {
        let right =
            crate::block::render_store(self.store, &self.workspace.settings, loaded.version).layout;
        let by_short_id: FxHashMap<&str, &Record> = readable
            .iter()
            .map(|record| (record.fact.id.short(), *record))
            .collect();
        let retired = loaded
            .entries
            .keys()
            .filter(|id| !by_short_id.contains_key(id.as_str()));
        let retired = retired.map(|id| {
            (
                Key::new("retired", id),
                format!("id:{}", text::printable(id)),
            )
        });
        self.message.list(
            "These entries of the block were removed or replaced, and no longer hold:",
            SECTION,
            retired,
        );

        let differing = right
            .entries
            .iter()
            .filter(|(id, entry)| loaded.entries.get(*id) != Some(entry));
        let mut lacking: Vec<&Record> = differing
            .filter_map(|(id, _)| by_short_id.get(id.as_str()).copied())
            .collect();
        if right.overview != loaded.overview {
            lacking.extend(
                readable
                    .iter()
                    .find(|record| record.fact.kind == Kind::Overview),
            );
        }
        self.facts(
            "The block is out of date (`git memory map` mends it) and lacks these:",
            BRIEF,
            lacking,
            None,
        );
    }
}
