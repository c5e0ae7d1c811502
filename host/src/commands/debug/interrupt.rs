//! Ctrl-C while a launch runs under the prompt.

use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Holds one Ctrl-C until it is taken. A second before then ends the process, since a replay cannot pause.
pub struct Interrupt {
    is_pending: Arc<AtomicBool>,
    handlers: [SigId; 2],
}

impl Interrupt {
    pub fn catch() -> io::Result<Self> {
        let is_pending = Arc::new(AtomicBool::new(false));
        let handlers = [
            flag::register_conditional_default(SIGINT, is_pending.clone())?,
            flag::register(SIGINT, is_pending.clone())?,
        ];
        Ok(Self { is_pending, handlers })
    }

    pub fn take(&self) -> bool {
        self.is_pending.swap(false, Ordering::Relaxed)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        for handler in self.handlers {
            low_level::unregister(handler);
        }
    }
}
