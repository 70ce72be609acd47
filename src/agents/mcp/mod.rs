//! The MCP server, for clients with the `initialize` handshake and for those without.

mod stdio;
mod tools;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::block::MapReport;
use crate::error::{Error, Result, Severity};
use crate::fact::redact;

const INSTRUCTIONS: &str = "This repository's recorded decisions, constraints, contracts and gotchas. Call \
    memories_prepare before a task. Propose what lasts with memory_propose; a person reviews it.";

/// Serves until stdin ends. With an `agent`, calls can't name another.
pub fn serve(agent: Option<String>, on_rewrite: fn(&MapReport)) -> Result<()> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::failed(format!("The MCP server stopped: {cause}."));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|cause| failed(&cause))?;
    let served = runtime.block_on(async {
        match (Server { agent, on_rewrite })
            .serve(stdio::Stdio::default())
            .await
        {
            Ok(running) => running
                .waiting()
                .await
                .map(drop)
                .map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    });
    // A thread may still be waiting for stdin.
    runtime.shutdown_background();
    served
}

struct Server {
    agent: Option<String>,
    /// Told when a call has rewritten the block.
    on_rewrite: fn(&MapReport),
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = serde_json::from_str(include_str!("tools.json"));
        let tools = tools.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(0)
            .with_cache_scope(CacheScope::Private))
    }

    /// Calls run one at a time on the one thread, so that a read sees the proposal that came before it.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = serde_json::json!({ "name": request.name, "arguments": request.arguments.unwrap_or_default() });
        let call: tools::Call = serde_json::from_value(call).map_err(|cause| {
            ErrorData::invalid_params(crate::text::clip(&redact(&cause.to_string()), 400), None)
        })?;
        match call.run(self.agent.as_deref(), self.on_rewrite) {
            Ok(result) => {
                Ok(CallToolResult::success(vec![ContentBlock::text(result.to_string())]).into())
            }
            // The model reads a refusal and can do better.
            Err(error) if error.severity == Severity::Refused => {
                Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into())
            }
            Err(error) => Err(ErrorData::internal_error(error.to_string(), None)),
        }
    }
}
