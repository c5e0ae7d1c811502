//! `cuGetProcAddress`: entry points by their plain name and the caller's CUDA version.

use crate::device::VERSION;
use crate::entry::entries;
use crate::pointer::{Out, Text};
use crate::protocol::{Answer, Refusal, code};
use std::ffi::{CString, c_char, c_int, c_void};

/// Names whose arguments differ from their forerunner's, and the CUDA version that brought each.
const SINCE: &[(&str, i32)] = &[
    ("cuStreamGetCaptureInfo_v2", 11_030),
    ("cuGraphAddKernelNode_v2", 12_000),
    ("cuGraphKernelNodeGetParams_v2", 12_000),
    ("cuGraphKernelNodeSetParams_v2", 12_000),
    ("cuGraphExecKernelNodeSetParams_v2", 12_000),
    ("cuGraphExecUpdate_v2", 12_000),
    ("cuMemAdvise_v2", 12_020),
    ("cuMemPrefetchAsync_v2", 12_020),
    ("cuGraphAddDependencies_v2", 12_030),
    ("cuGraphRemoveDependencies_v2", 12_030),
    ("cuGraphGetEdges_v2", 12_030),
    ("cuStreamGetCaptureInfo_v3", 12_030),
    ("cuCtxCreate_v3", 11_040),
    ("cuGetProcAddress_v2", 12_000),
    ("cuCtxCreate_v4", 12_050),
    ("cuStreamGetCtx_v2", 12_050),
    ("cuCtxGetDevice_v2", 13_000),
    ("cuCtxSynchronize_v2", 13_000),
    ("cuLaunchHostFunc_v2", 13_020),
];
/// `CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM`
const PER_THREAD: u64 = 2;

// Bindings ask for every name that they know, and expect some to fail.
entries! { call;
    cuGetProcAddress(name: Text, function: Out<usize>, version: i32, flags: u64) => {
        call.keep_quiet();
        function.set(|| find(&name.string()?, version, flags))?;
        match find(&name.string()?, version, flags)? {
            0 => Err(Refusal::new(code::NOT_FOUND, format!("there is no {}", name.string()?))),
            _ => Ok(()),
        }
    };
    cuGetProcAddress_v2(name: Text, function: Out<usize>, version: i32, flags: u64, missing: Out<u32>) => {
        call.keep_quiet();
        function.set(|| find(&name.string()?, version, flags).inspect(|&found| missing.offer((found == 0).into())))
    };
}

/// The address of the newest form that `version` knows, or 0.
fn find(name: &str, version: i32, flags: u64) -> Answer<usize> {
    if version > VERSION {
        return Err(Refusal::invalid(format!(
            "CUDA {version} is newer than this driver's {VERSION}"
        )));
    }
    let forms = ["_v4", "_v3", "_v2", ""].map(|suffix| format!("{name}{suffix}"));
    let known =
        |form: &&String| !SINCE.iter().any(|&(later, since)| later == *form && since > version);
    let endings: &[&str] = if flags == PER_THREAD { &["_ptsz", "_ptds", ""] } else { &[""] };
    let in_mode = |form: &String| endings.iter().find_map(|end| exported(&format!("{form}{end}")));
    Ok(forms.iter().filter(known).find_map(in_mode).unwrap_or(0))
}

fn exported(name: &str) -> Option<usize> {
    const LAZY_IF_LOADED: c_int = 0x1 | 0x4;
    unsafe extern "C" {
        fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
        fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    // The search would go on into the C library.
    let is_ours = name.strip_prefix("cu")?.starts_with(char::is_uppercase);
    let name = CString::new(name).ok().filter(|_| is_ours)?;
    // SAFETY: both strings end in NUL, and the library is this one, so no new code is loaded.
    let address = unsafe { dlsym(dlopen(c"libcuda.so.1".as_ptr(), LAZY_IF_LOADED), name.as_ptr()) };
    Some(address as usize).filter(|&address| address != 0)
}
