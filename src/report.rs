//! Remarks that the command line, the hooks and the driver all make.

use crate::ops::map::MapReport;
use crate::ui::Ui;

/// Prints the lines that someone typed into a block, since they are about to be gone.
pub fn typed_lines<'a>(ui: &mut Ui, path: &str, lines: impl IntoIterator<Item = &'a str>) {
    let mut lines = lines.into_iter().peekable();
    if lines.peek().is_some() {
        ui.warn(format!("No fact gives these lines of the block in {path}. To keep one, put it outside the markers or `git memory add` it:"));
        lines.for_each(|line| ui.detail(line));
    }
}

/// Whether a text was refused for a credential, which a commit message then still holds.
pub fn is_credential(error: &crate::error::Error) -> bool {
    error.message.starts_with(crate::fact::screen::CREDENTIAL)
}

pub fn map_changes(ui: &mut Ui, report: &MapReport) {
    for path in &report.written {
        typed_lines(
            ui,
            path,
            report
                .typed
                .iter()
                .filter(|(file, _)| file == path)
                .map(|(_, line)| line.as_str()),
        );
    }
}
