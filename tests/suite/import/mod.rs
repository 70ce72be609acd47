//! `import`.

mod output;
mod records;
