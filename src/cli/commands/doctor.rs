//! `doctor`.

use clap::Args;

use crate::cli::ui::{self, Outcome, Ui};
use crate::error::Result;
use crate::setup::doctor::{self, Health};
use crate::store::Workspace;

/// Show what is and isn't set up in this clone, and how to mend it
///
/// Changes nothing. Exits 1 if there is a problem; warnings and the engines' status don't count.
#[derive(Args)]
pub struct DoctorArgs {
    /// Print an array of {name, status, detail, fix} as JSON
    #[arg(long)]
    json: bool,
}

pub fn cmd_doctor(ui: &mut Ui, args: &DoctorArgs) -> Result<Outcome> {
    let diagnoses = doctor::examine(&Workspace::open()?)?;
    if args.json {
        ui.json(&diagnoses);
    } else {
        for diagnosis in &diagnoses {
            print(ui, diagnosis);
        }
    }
    Ok(Outcome::finding_if(
        diagnoses
            .iter()
            .any(|diagnosis| diagnosis.status == Health::Problem),
    ))
}

fn print(ui: &mut Ui, diagnosis: &doctor::Diagnosis) {
    let (style, label) = match diagnosis.status {
        Health::Ok => (ui::GOOD, "ok       "),
        Health::Info => (ui::QUIET, "info     "),
        Health::Warning => (ui::ID, "warning  "),
        Health::Problem => (ui::BAD, "problem  "),
    };
    ui.row(&[
        (style, label),
        (
            ui::PLAIN,
            &format!("{}: {}", diagnosis.name, diagnosis.detail),
        ),
    ]);
    if let Some(fix) = &diagnosis.fix {
        ui.out(format!(
            "         fix: {}",
            fix.replace('\n', "\n         ")
        ))
    }
}
