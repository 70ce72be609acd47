//! Hands an occasion to delivery, in delivery's terms.

use crate::agents::occasion::{Occasion, Session};
use crate::agents::session;
use crate::error::Result;
use crate::store::Workspace;

pub fn deliver(
    workspace: &Workspace,
    from: &Session,
    occasion: &Occasion,
) -> Result<Option<String>> {
    let session = session::Session {
        engine: from.engine,
        id: from.id,
        agent: from.agent,
    };
    let occasion = match occasion {
        Occasion::Start => session::Occasion::Start,
        Occasion::Restart => session::Occasion::Restart,
        Occasion::SubagentStart => session::Occasion::SubagentStart,
        Occasion::Prompt(_) => session::Occasion::Prompt,
        Occasion::Tool(tool) => {
            let read = tool.read.iter().map(|file| file.path.to_string());
            let edited = tool.edited.iter().map(|file| file.path.to_string());
            session::Occasion::Files(read.chain(edited).collect())
        }
    };
    session::deliver(workspace, &session, &occasion)
}
