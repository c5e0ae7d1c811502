//! A PTX module, before and after a device has loaded it.

use super::{Device, Kernel, ModuleId};
use crate::failure::Failure;
use crate::sources::{Origin, Sources};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use warplab_ptx::limits::TEXT_BYTES;
use warplab_toolchain::Record;

#[derive(Clone)]
pub struct Program {
    /// What messages call it: usually its path.
    pub name: String,
    pub text: String,
    pub module: Arc<warplab_ptx::Module>,
    /// ptxas's figures, if `warplab build` wrote this PTX.
    pub record: Option<Record>,
    pub sources: Arc<Sources>,
}

impl Program {
    /// Reads a PTX file, with the record beside it if `warplab build` wrote the two together.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let text = read_text(path).map_err(|cause| Failure::Input(format!("{name}: {cause}")))?;
        let record = Self::record_beside(path, &text);
        Self::parse(&name, text, record)
    }

    /// The record next to the PTX file at `path`, if it is of this very text.
    pub fn record_beside(path: &Path, text: &str) -> Option<Record> {
        let record = Record::parse(&read_text(&path.with_extension("json")).ok()?).ok()?;
        record.describes(text).then_some(record)
    }

    pub fn parse(name: &str, text: String, record: Option<Record>) -> Result<Self, Failure> {
        let module = warplab_ptx::parse(&text)
            .map_err(|error| Failure::Input(format!("{name}: {error}")))?;
        let sources = Sources::new(name, &text, Origin::Disk).into();
        Ok(Self { name: name.into(), text, module: Arc::new(module), record, sources })
    }
}

/// A file's text with LF line ends. It may be a pipe with no end.
fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let file = File::open(path).map(|file| file.take(TEXT_BYTES as u64 + 1));
    file.and_then(|mut file| file.read_to_end(&mut bytes)).map_err(|error| error.to_string())?;
    let text = warplab_text::decode(&bytes);
    // NVRTC ends its PTX as a C string.
    let text = text.strip_suffix('\0').unwrap_or(&text);
    if text.contains('\0') {
        return Err(
            "it is binary, as a cubin or a fatbin is, not PTX text. `nvcc -ptx` writes PTX".into(),
        );
    }
    if bytes.len() > TEXT_BYTES {
        return Err(format!("it is over the limit of {} MiB of PTX", TEXT_BYTES >> 20));
    }
    Ok(text.to_owned())
}

pub struct LoadedProgram {
    pub device: Rc<dyn Device>,
    pub program: Program,
    id: ModuleId,
}

impl LoadedProgram {
    pub fn new(device: Rc<dyn Device>, program: Program) -> Result<Self, Failure> {
        Ok(Self { id: device.load(&program)?, device, program })
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel, Failure> {
        let module = &self.program.module;
        let Some(index) = module.kernel(name) else {
            let known: Vec<&str> =
                module.kernels().map(|(_, kernel)| kernel.name.as_str()).collect();
            let listing = if known.is_empty() { "none".into() } else { known.join(", ") };
            let program = &self.program.name;
            return Err(Failure::Input(format!(
                "{program} has no kernel `{name}`. Its kernels: {listing}"
            )));
        };
        Ok(Kernel {
            module: self.id,
            name: name.into(),
            parameters: module.functions[index].params.clone(),
            source_names: self.program.sources.parameter_names(module, name).unwrap_or_default(),
            needs: self.device.needs(self.id, name)?,
            limits: self.device.info().limits,
            prints: module
                .reach(index)
                .functions
                .iter()
                .any(|&f| module.functions[f].name == "vprintf"),
        })
    }
}
