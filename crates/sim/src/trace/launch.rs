//! Launches that leave a trace.

use super::recorder::Recorder;
use super::{Trace, Window};
use crate::exec::{self, Block, Observers};
use crate::memory::{Snapshot, Table};
use crate::observe::{Order, Watcher};
use crate::{Error, Kernel, Options, Outcome, Simulator, launch};

impl Simulator {
    /// Like [`Self::launch`], for the launch that `window` was made for. `options.watcher` is not used.
    ///
    /// Findings are known only at the end. If they name blocks that were not recorded, memory is put
    /// back and the launch runs again in index order, which leaves the same bytes.
    pub fn trace(
        &mut self,
        kernel: &Kernel,
        mut window: Window,
        params: &[u8],
        options: Options,
    ) -> Result<(Outcome, Trace), Error> {
        let Options { checks, max_steps, max_work, progress, .. } = options;
        let may_repeat = window.follows_findings
            && (window.blocks.len() as u64) < window.launch.grid.count()
            && !uses_heap(kernel);
        let before = may_repeat.then(|| copy_of(&self.buffers));
        let mut recorder = Recorder::new(&window, Some(&self.buffers));
        let options = Options { watcher: Some(&mut recorder), ..options };
        let outcome = self.launch(kernel, window.launch, params, options)?;
        if let Some(before) = before.filter(|_| window.follow(&outcome.findings)) {
            before.restore(&self.buffers);
            let mut cx =
                launch::context(&self.machine(), &kernel.0, window.launch, params, max_steps);
            (cx.checks, cx.max_work) = (checks, max_work);
            recorder = Recorder::new(&window, Some(&self.buffers));
            recorder.begin(&cx.info, Order::Serial);
            launch::serial::run(&cx, &[&mut recorder], progress.unwrap_or(&|_, _| {}));
        }
        Ok((outcome, recorder.into_trace(params)))
    }

    /// Runs the window's blocks and no others, unchecked, to show where a launch of any size would
    /// read and write. Its buffers need not be that large: what falls outside them is dropped.
    pub fn trace_alone(
        &mut self,
        kernel: &Kernel,
        window: &Window,
        params: &[u8],
    ) -> Result<Trace, Error> {
        self.config().arch.limits().check(window.launch, &kernel.needs())?;
        kernel.check(window.launch.block, params)?;
        let cx = launch::context(&self.machine(), &kernel.0, window.launch, params, None);
        let mut recorder = Recorder::new(window, None);
        recorder.begin(&cx.info, Order::Serial);
        let mut block = Block::new(&cx, Observers(vec![recorder.observer()]));
        for &linear in &window.blocks {
            block.start(linear);
            if !matches!(block.run(), Ok(exec::Outcome::Ended)) {
                break;
            }
        }
        block.take_observers().finish();
        drop(block);
        Ok(recorder.into_trace(params))
    }
}

/// What a kernel does to the heap cannot be undone.
fn uses_heap(kernel: &Kernel) -> bool {
    let module = &kernel.0.module;
    let called = module.reach(kernel.0.kernel).functions;
    called.iter().any(|&function| matches!(&*module.functions[function].name, "malloc" | "free"))
}

fn copy_of(buffers: &Table) -> Snapshot {
    let snapshot = Snapshot::default();
    for (number, allocation) in (0..).zip(buffers.all()) {
        if let Some(words) = &allocation.words {
            snapshot.preserve(number, words, 0..words.bytes());
        }
    }
    snapshot
}
