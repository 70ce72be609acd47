//! Search, briefs, MCP, review and contexts.
