//! Tests that need the compilers. `.ci/ptx` installs both and runs these.

mod crates;
mod files;
mod light;
mod new_user;
mod warp;
