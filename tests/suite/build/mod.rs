//! Derived facts and the model runner.
