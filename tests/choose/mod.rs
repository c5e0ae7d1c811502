//! The commands that help to choose a launch.

mod explain;
mod occupancy;
mod sources;
mod tune;
