//! Findings and counters as a user sees them.

mod corpus;
mod library;
mod report;
