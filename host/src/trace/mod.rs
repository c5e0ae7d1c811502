//! Traces one of a command's launches, to be drawn.

mod window;

pub use window::BlockRange;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use warplab::internal::{Address, TraceHook, TracedLaunch};
use warplab::{Error, ErrorKind};
use warplab_grid::{Dim3, Shape, Waves};
use warplab_picture::{Capture, SourceFile};
use warplab_sim::{Config, Options, Outcome, Simulator};

/// Captures a command's first launch. Only that one is traced, so the others run at full speed.
pub struct Tracer {
    ranges: Vec<BlockRange>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    shapes: HashMap<Address, Shape>,
    title: Option<String>,
    focus: Option<(Dim3, Dim3)>,
    alone: bool,
    capture: Option<Capture>,
}

impl Tracer {
    pub fn new(ranges: Vec<BlockRange>) -> Self {
        Self { ranges, state: Mutex::default() }
    }

    /// For a kernel whose name would tell the user nothing.
    pub fn set_title(&self, title: String) {
        self.state().title = Some(title);
    }

    /// Puts this thread's block in the window, and opens the page on the thread.
    pub fn point_at(&self, block: Dim3, thread: Dim3) {
        self.state().focus = Some((block, thread));
    }

    /// The launch is made only to be drawn, and is too large to run whole.
    pub fn run_window_alone(&self) {
        self.state().alone = true;
    }

    pub fn take(&self) -> Option<Capture> {
        self.state().capture.take()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TraceHook for Tracer {
    /// Without this, the picture infers a shape from the trace.
    fn describe(&self, buffer: Address, shape: Shape) {
        self.state().shapes.insert(buffer, shape);
    }

    /// [`Simulator::launch`], with a trace if this is the launch to draw.
    fn launch(
        &self,
        simulator: &mut Simulator,
        traced: TracedLaunch,
        options: Options,
    ) -> warplab::Result<Outcome> {
        let TracedLaunch { kernel, launch, params, sources, blocks_per_sm } = traced;
        let mut state = self.state();
        if state.capture.is_some() {
            return simulator
                .launch(kernel, launch, params, options)
                .map_err(Error::from_simulator);
        }
        let mut window = window::choose(&self.ranges, launch)
            .map_err(|refusal| Error::new(ErrorKind::BadInput, refusal.to_string()))?;
        if let Some((block, _)) = state.focus {
            window.add(block);
        }
        let checked = options.checks;
        let (mut outcome, mut trace) = match state.alone {
            true => simulator
                .trace_alone(kernel, &window, params)
                .map(|trace| (Outcome::default(), trace)),
            false => simulator.trace(kernel, window, params, options),
        }
        .map_err(Error::from_simulator)?;
        sources.name_ptx(&mut outcome);
        let warps = trace.blocks.iter_mut().flat_map(|block| &mut block.warps);
        warps
            .flat_map(|warp| &mut warp.steps)
            .for_each(|step| sources.name_line(&mut step.source.file));
        let sources = Arc::clone(sources);
        let open_source = move |name: &str| {
            sources.open(name).map(|file| SourceFile { path: file.path, text: file.text.into() })
        };
        let Config { arch, sms, .. } = simulator.config();
        state.capture = Some(Capture {
            title: state.title.take().unwrap_or_else(|| kernel.function().name.clone()),
            arch,
            launch,
            waves: Waves::new(launch.grid.count(), sms, blocks_per_sm.max(1)),
            trace,
            findings: outcome.findings.clone(),
            counters: (!state.alone).then(|| outcome.counters.clone()),
            compared: Vec::new(),
            open_source: Box::new(open_source),
            shapes: state.shapes.clone(),
            focus: state.focus,
            checked,
            halted: outcome.halted,
        });
        Ok(outcome)
    }
}
