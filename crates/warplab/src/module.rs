//! PTX that a device has loaded.

use crate::backend::{Entry, ModuleId};
use crate::device::Device;
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::program::{self, Program};
use crate::sources::Origin;
use std::fmt;
use std::path::Path;
use warplab_grid::KernelNeeds;

/// `core::fmt` in a mangled name. It calls through pointers, which hides its depth from the driver.
const RUSTS_FORMATTING: &str = "4core3fmt";
const STACK_TO_FORMAT: u32 = 8 << 10;

/// What messages call PTX that came from no file.
const NAMELESS: &str = "<ptx>";

/// PTX on a device. Its global variables keep their values from one launch to the next, and their
/// memory for as long as the device is open.
#[derive(Clone)]
pub struct Module {
    pub(crate) device: Device,
    pub(crate) program: Program,
    id: ModuleId,
}

impl Device {
    /// Loads PTX text from any compiler, usually from `include_str!`.
    ///
    /// Findings name their file and line. To show the line's text too, they need
    /// [`Module::with_sources`].
    pub fn load(&self, ptx: &str) -> Result<Module> {
        if ptx.ends_with(".ptx") && !ptx.contains('\n') {
            let advice = format!("`load` takes PTX text. Give a path such as {ptx} to `load_file`");
            return Err(ErrorKind::InvalidPtx.because(advice));
        }
        let program = Program::parse(NAMELESS, program::text_of(NAMELESS, ptx.as_bytes())?)?;
        // The working directory's `src/lib.rs` is more likely the test's than the kernel's.
        Module::new(self, program.with_origin(Origin::Nowhere))
    }

    /// Loads a PTX file. Findings show their source lines if the sources lie beside the file, in the
    /// folder above it as they do after `warplab build`, or where its line table says.
    ///
    /// ```
    /// let module = warplab::Device::simulator().load_file("../../kernels-gpu/ptx/kernels.ptx")?;
    /// assert_eq!(module.kernel("add_simple")?.name(), "add_simple");
    /// # Ok::<(), warplab::Error>(())
    /// ```
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Module> {
        let path = path.as_ref();
        if path.is_dir() || path.extension().is_some_and(|extension| extension == "rs") {
            return Err(ErrorKind::BadInput.because(format!(
                "{} is no PTX file. `warplab build CRATE` writes one to the crate's `ptx` folder",
                path.display()
            )));
        }
        Module::new(self, Program::open(path)?)
    }
}

impl Module {
    pub(crate) fn new(device: &Device, program: Program) -> Result<Self> {
        if program.text.contains(RUSTS_FORMATTING) {
            device.backend.set_stack(STACK_TO_FORMAT)?;
        }
        Ok(Self { id: device.backend.load(&program)?, device: device.clone(), program })
    }

    /// Names the folder of the kernels' crate, so that findings can show their source lines. Where
    /// a file is not found in it, they show only its name and the line's number.
    ///
    /// ```
    /// # const PTX: &str = include_str!("../../../kernels-gpu/ptx/kernels.ptx");
    /// # let device = warplab::Device::simulator();
    /// let scale = device.load(PTX)?.with_sources("../../kernels-gpu").kernel("scale_simple")?;
    /// let mut data = device.upload("data", &[1.0f32; 10])?;
    /// let overrun = scale.launch(1, 32, (&mut data, 2.0f32, 11usize))?;
    /// assert!(overrun.to_string().contains("*= factor"));
    /// # Ok::<(), warplab::Error>(())
    /// ```
    #[must_use]
    pub fn with_sources(self, folder: impl AsRef<Path>) -> Self {
        Self { program: self.program.with_origin(Origin::Crate(folder.as_ref().into())), ..self }
    }

    /// The kernel of this name. A C++ kernel also goes by its name in the source, if no other has it.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let Program { module, sources, .. } = &self.program;
        let index = self.find(name)?;
        let function = &module.functions[index];
        let reached = module.reach(index).functions;
        let entry = Entry {
            module: self.id,
            name: function.name.clone(),
            parameters: function.params.clone(),
            needs: KernelNeeds {
                indexing: Some(warplab_sim::indexing(module, &reached)),
                ..self.device.backend.needs(self.id, &function.name)?
            },
            prints: reached.iter().any(|&callee| module.functions[callee].name == "vprintf"),
            max_steps: None,
            cooperative: false,
            sources: sources.clone(),
        };
        Ok(Kernel { device: self.device.clone(), entry, shared_bytes: 0 })
    }

    fn find(&self, name: &str) -> Result<usize> {
        let module = &self.program.module;
        let mut namesakes =
            module.kernels().filter(|(_, kernel)| warplab_ptx::source_name(&kernel.name) == name);
        match (module.kernel(name), namesakes.next(), namesakes.next()) {
            (Some(index), ..) | (None, Some((index, _)), None) => Ok(index),
            (None, Some(first), Some(second)) => {
                let all = [first, second].into_iter().chain(namesakes);
                let mangled: Vec<_> = all.map(|(_, kernel)| &*kernel.name).collect();
                Err(ErrorKind::NoSuchKernel.because(format!(
                    "{} has several kernels called `{name}`. Name one of: {}",
                    self.program.name,
                    mangled.join(", ")
                )))
            }
            (None, None, _) => {
                let known: Vec<_> = module.kernels().map(|(_, kernel)| &*kernel.name).collect();
                let listing = if known.is_empty() { "none".into() } else { known.join(", ") };
                Err(ErrorKind::NoSuchKernel.because(format!(
                    "{} has no kernel `{name}`. Its kernels: {listing}",
                    self.program.name
                )))
            }
        }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.program.name).finish()
    }
}
