//! All that the page's script calls: it writes a request in JSON, and reads a reply in JSON.

use serde::Deserialize;
use serde_json::json;
use warplab_grid::Dim3;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Screen { link: String, edits: Vec<(String, Option<String>)> },
    Run { link: String },
    Working { link: String, block: [u32; 3], thread: [u32; 3], write: u32 },
}

pub fn reply(request: &[u8]) -> Vec<u8> {
    let refusal = |why: String| serde_json::to_vec(&json!({ "refusal": why }));
    let reply = match serde_json::from_slice(request) {
        Ok(Request::Screen { link, edits }) => serde_json::to_vec(&crate::screen(&link, &edits)),
        Ok(Request::Run { link }) => {
            crate::run(&link).map_or_else(refusal, |it| serde_json::to_vec(&it))
        }
        Ok(Request::Working { link, block, thread, write }) => {
            let [block, thread] = [block, thread].map(|at| Dim3::from_fn(|axis| at[axis as usize]));
            serde_json::to_vec(&crate::working(&link, block, thread, write))
        }
        Err(error) => refusal(error.to_string()),
    };
    reply.expect("every reply has text for its keys")
}

/// Both pass through one buffer, which the script may touch only between calls.
#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::RefCell;

    thread_local!(static MAILBOX: RefCell<Vec<u8>> = RefCell::default());

    /// Gives the buffer this length, and says where it is.
    // SAFETY: nothing else in the module has this name.
    #[unsafe(no_mangle)]
    extern "C" fn warplab_mailbox(length: usize) -> *mut u8 {
        MAILBOX.with_borrow_mut(|bytes| {
            bytes.resize(length, 0);
            bytes.as_mut_ptr()
        })
    }

    /// Replaces the request with its reply, and gives the length of that.
    // SAFETY: nothing else in the module has this name.
    #[unsafe(no_mangle)]
    extern "C" fn warplab_reply() -> usize {
        let reply = super::reply(&MAILBOX.take());
        let length = reply.len();
        MAILBOX.set(reply);
        length
    }
}
