//! The checks and the counters, on small kernels written in PTX. The corpus has the real ones.

mod advice;
mod barriers;
mod counters;
mod initialized;
mod memory_model;
mod oracle;
mod races;
mod undefined;
