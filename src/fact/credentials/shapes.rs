//! The credentials that have a known prefix, or that stand in a known place.

pub struct Shape {
    /// What to call it, since the match itself is never shown.
    pub name: &'static str,
    /// One of these is in every match, in lower case. They spare most texts the cost of compiling `pattern`.
    pub cues: &'static [&'static str],
    /// Without a `password` or `value` group, a match is certain. `user` is the name that goes with
    /// a password, `chosen` marks a value that a person would have made up, and `prose` one that
    /// follows "is".
    pub pattern: &'static str,
}

pub const SHAPES: [Shape; 17] = [
    Shape {
        name: "a private key",
        cues: &["private key"],
        pattern: r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[^-]|-[^-])*(?:-----END [A-Z ]*-----)?",
    },
    Shape {
        name: "an AWS access key",
        cues: &["akia", "asia"],
        pattern: r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    },
    Shape {
        name: "a GitHub token",
        cues: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        pattern: r"\b(?:gh[pousr]_[A-Za-z0-9]{20}[A-Za-z0-9]*|github_pat_\w{20}\w*)",
    },
    Shape {
        name: "a GitLab token",
        cues: &["glpat-"],
        pattern: r"\bglpat-[\w-]{16}[\w-]*",
    },
    Shape {
        name: "a Slack token",
        cues: &["xox", "xapp-", "hooks.slack.com"],
        pattern: r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10}[A-Za-z0-9-]*|hooks\.slack\.com/services/T\w+/B\w+/\w{16}\w*",
    },
    Shape {
        name: "an API key",
        cues: &["sk-", "k_live_", "k_test_", "whsec_"],
        pattern: r"\b(?:sk-(?:(?:ant|proj|or-v1|svcacct|admin)-[\w-]{20}|[A-Za-z0-9]{20})|[sr]k_(?:live|test)_\w{16}|whsec_\w{20})[\w-]*",
    },
    Shape {
        name: "a Google API key",
        cues: &["aiza"],
        pattern: r"\bAIza[\w-]{30}[\w-]*",
    },
    Shape {
        name: "a registry token",
        cues: &["npm_", "pypi-", "hf_", "dckr_pat_"],
        pattern: r"\b(?:(?:npm|hf)_[A-Za-z0-9]{30}|pypi-Ag[\w-]{30}|dckr_pat_[\w-]{20})[\w-]*",
    },
    Shape {
        name: "a SendGrid key",
        cues: &["sg."],
        pattern: r"\bSG\.[\w-]{16}[\w-]*\.[\w-]{16}[\w-]*",
    },
    Shape {
        name: "a JSON web token",
        cues: &["eyj"],
        pattern: r"\beyJ[\w-]{8}[\w-]*\.eyJ[\w-]+\.[\w-]{8}[\w-]*",
    },
    Shape {
        name: "a password in a URL",
        cues: &["://"],
        pattern: r"://(?<user>[^\s/:@]*):(?<password>[^\s/@]+)@",
    },
    Shape {
        name: "an authorization header",
        cues: &["bearer ", "authorization:"],
        pattern: r"(?i:bearer|authorization:\s*(?:basic|token))\s+(?<value>[\w.~+/=-]{16}[\w.~+/=-]*)",
    },
    Shape {
        name: "a password or key with its value",
        cues: &["pass", "pwd", "secret", "token", "key", "credential"],
        pattern: r#"(?i:(?<chosen>pass(?:word|wd|phrase)|_pass|pwd)|secret|token|credentials?|(?:api|access|secret|private|account|auth|signing|encryption|license)[_ -]?key|(?-i:_KEY(?:_BASE)?))["'`*]*(?:\s*(?::=|=>|[:=>])\**\s*|(?<prose>(?:\s+for\s+\w+)?\s+is\s+))["'`]?(?<value>[^\s"'`,;<]+)"#,
    },
    Shape {
        name: "a password or key after its name",
        cues: &["--pass", "--token", "--secret", "-key ", "api key "],
        pattern: r#"(?i:--(?:(?<chosen>password)|token|secret|api-key)|api key)\s+["'`]?(?<value>[^\s"'`,;]+)"#,
    },
    Shape {
        name: "a password in a command",
        cues: &["curl ", "mysql"],
        pattern: r#"(?:curl (?:.* )?(?:-u|--user) ["']?(?<user>[\w.@-]+):|mysql\w*(?: +-\S+(?: +[^\s-]\S*)?)* +-p)(?<password>[^\s"'`]+)"#,
    },
    Shape {
        name: "a token in a URL",
        cues: &["://"],
        pattern: r"(?:[?&](?i:sig|signature|key|x-amz-signature)=|discord(?:app)?\.com/api/webhooks/\d+/)(?<value>[\w%+/=-]{20}[\w%+/=-]*)|://\w{24}\w*@",
    },
    Shape {
        name: "a service's token",
        cues: &[
            "ya29.",
            "gocspx-",
            "hvs.",
            "_v1_",
            "shpat_",
            "age-secret",
            "atatt",
            "gsk_",
            "glsa_",
            "tskey-",
            "sbp_",
            "lin_api_",
            "xai-",
            ":aa",
        ],
        pattern: r"\b(?:ya29\.|GOCSPX-|hvs\.|do[opr]_v1_|shpat_|AGE-SECRET-KEY-|ATATT|gsk_|glsa_|tskey-|sbp_|lin_api_|xai-|(?:bot)?\d{8,10}:AA)(?:[a-z]+-)?[A-Za-z0-9][\w-]{19}[\w=-]*",
    },
];
