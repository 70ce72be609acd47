//! `drift --doc`.

use serde_json::json;

use super::findings::{print_finding, print_summary};
use crate::cli::ui::{self, Outcome, Ui};
use crate::drift;
use crate::error::Result;
use crate::store::Workspace;
use crate::text;

pub struct Request<'a> {
    pub files: &'a [String],
    pub all: bool,
    pub json: bool,
}

pub fn check(ui: &mut Ui, workspace: &Workspace, request: &Request) -> Result<Outcome> {
    let (mut findings, mut checked) = (Vec::new(), 0);
    for typed in request.files {
        let path = workspace.typed_path(typed)?;
        let (found, paragraphs) = ui.progress("Comparing the text with the code", || {
            drift::assess_doc(workspace, &path)
        })?;
        findings.extend(found);
        checked += paragraphs;
    }
    if request.json {
        ui.json(&json!({ "overview_behind": null, "facts": findings }));
    } else {
        for finding in findings
            .iter()
            .filter(|finding| request.all || finding.level.is_alert())
        {
            print_finding(ui, finding, &finding.id, &finding.id.text);
            ui.row(&[(
                ui::QUIET,
                "  next: correct or delete it; any edit to its lines counts as a check",
            )]);
            ui.out("");
        }
        print_summary(
            ui,
            &findings,
            &text::count(checked, "paragraph"),
            request.all,
        );
    }
    Ok(Outcome::finding_if(
        findings.iter().any(|finding| finding.level.is_alert()),
    ))
}
