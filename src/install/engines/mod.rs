//! Our entries in the settings of coding agents' engines.
