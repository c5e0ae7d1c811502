//! The linker, for programs that use it to compile one piece of PTX. What it calls a cubin is that PTX.

use crate::entry::{Entry, entries, not_supported};
use crate::image::{Image, Options};
use crate::pointer::{Host, Out, Text};
use crate::protocol::{Answer, Bytes, Handle, Refusal, Request::*, code};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// `CU_JIT_INPUT_PTX` and `CU_JIT_INPUT_FATBINARY`
const HOLD_PTX: [u32; 2] = [1, 2];

struct Link {
    /// The API has the caller keep them until the link is destroyed.
    options: Options,
    /// With its NUL, or empty.
    ptx: Vec<u8>,
}

// SAFETY: the options point to the caller's memory, which belongs to no thread.
unsafe impl Send for Link {}

static LINKS: Mutex<BTreeMap<Handle, Link>> = Mutex::new(BTreeMap::new());

entries! { call;
    cuLinkCreate_v2(count: u32, keys: *const u32, values: *mut usize, link: Out<Handle>) => link.set(|| {
        static NEXT: AtomicU64 = AtomicU64::new(0x10);
        call.tell(CheckContext { context: 0 })?;
        let (handle, options) = (NEXT.fetch_add(0x10, Relaxed), Options { count, keys, values });
        LINKS.lock().unwrap_or_else(PoisonError::into_inner).insert(handle, Link { options, ptx: Vec::new() });
        Ok(handle)
    });
    cuLinkAddData_v2(link: Handle, kind: u32, data: Host, bytes: u64) => {
        add(call, link, kind, Image { bytes: data.read(bytes)?, path: String::new() })
    };
    cuLinkAddFile_v2(link: Handle, kind: u32, path: Text) => add(call, link, kind, Image::read(path)?);
    cuLinkComplete(link: Handle, image: Out<*const u8>, bytes: Out<usize>) => with(link, |link| {
        if link.ptx.is_empty() {
            return Err(Refusal::invalid("nothing was added to the link"));
        }
        bytes.offer(link.ptx.len());
        image.set(|| Ok(link.ptx.as_ptr()))
    });
    cuLinkDestroy(link: Handle) => {
        LINKS.lock().unwrap_or_else(PoisonError::into_inner).remove(&link).map(drop).ok_or_else(stale)
    };
}

fn add(call: &Entry, link: Handle, kind: u32, image: Image) -> Answer<()> {
    with(link, |link| {
        let compile = || {
            if !HOLD_PTX.contains(&kind) || !link.ptx.is_empty() {
                return Err(not_supported("linking: give one piece of PTX, and nothing else"));
            }
            call.tell(CheckModule { image: Bytes(image.bytes.clone()), path: image.path.clone() })
        };
        // A log's size is replaced with the bytes that it holds, so only a failure may write it.
        compile().or_else(|refusal| link.options.logging(|| Err(refusal)))?;
        link.ptx = [&*image.bytes, b"\0"].concat();
        Ok(())
    })
}

fn with(link: Handle, action: impl FnOnce(&mut Link) -> Answer<()>) -> Answer<()> {
    action(LINKS.lock().unwrap_or_else(PoisonError::into_inner).get_mut(&link).ok_or_else(stale)?)
}

fn stale() -> Refusal {
    Refusal::new(code::INVALID_HANDLE, "the link was destroyed, or never made")
}
