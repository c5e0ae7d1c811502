//! Pictures of a launch, from its [`Capture`]. One set of panels is drawn in SVG: [`svg`] arranges
//! them as a still picture, and [`html`] adds the script in `web/`, which lights up their cells.
//!
//! To show a launch inside another page, hand its [`view()`] to `mount`, which `web/src/mount.js`
//! describes.
//!
//! It only makes strings, and so runs wherever the simulator does.
#![forbid(unsafe_code)]

mod array;
mod assets;
mod banners;
mod capture;
mod chosen;
mod data;
mod document;
mod ink;
mod landing;
mod lattice;
mod listing;
mod markup;
mod opening;
mod overview;
mod page;
mod panel;
mod results;
mod ruler;
mod scene;
mod still;
mod summary;
mod threads;
mod unwritten;
mod view;
mod waves;
mod words;

pub use capture::{Capture, Compared, OpenSource, SourceFile};
pub use document::{html, svg, view};
pub use page::Lesson;
pub use view::View;
pub use words::shown;
