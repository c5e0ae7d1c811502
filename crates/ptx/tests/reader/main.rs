//! The reader as its callers see it.

mod errors;
mod invariants;
mod legality;
mod lines;
mod programs;
mod properties;

use warplab_ptx::{Body, Module};

const HEADER: &str = ".version 7.8 .target sm_90 .address_size 64\n";

#[track_caller]
fn module(items: &str) -> Module {
    warplab_ptx::parse(&format!("{HEADER}{items}")).unwrap_or_else(|error| panic!("{error}"))
}

/// A kernel `k` whose statements start on line 3.
fn kernel(statements: &str) -> String {
    format!(
        ".entry k() {{ .reg .b32 %r<4>; .reg .b64 %rd<4>; .reg .f32 %f<4>; .reg .pred %p;\n{statements}\n}}"
    )
}

#[track_caller]
fn body(items: &str) -> Body {
    let mut module = module(items);
    let index = module.kernel("k").unwrap();
    module.functions.swap_remove(index).body.unwrap()
}
