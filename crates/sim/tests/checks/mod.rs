//! The checks and the counters, on small kernels written in PTX. The corpus has the real ones.

mod barriers;
mod counters;
mod initialized;
mod oracle;
mod races;
mod undefined;
