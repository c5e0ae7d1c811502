//! Pictures of a launch, from its [`Capture`]. One set of panels is drawn in SVG: [`svg`] arranges
//! them as a still picture, and [`html`] adds the script in `web/`, which lights up their cells.
//!
//! It only makes strings, and so runs wherever the simulator does.
#![forbid(unsafe_code)]

mod array;
mod capture;
mod chosen;
mod data;
mod document;
mod ink;
mod lattice;
mod listing;
mod markup;
mod overview;
mod page;
mod panel;
mod ruler;
mod scene;
mod still;
mod summary;
mod threads;
mod unwritten;
mod waves;
mod words;

pub use capture::{Capture, OpenSource, SourceFile};
pub use document::{html, svg};
pub use words::shown;
