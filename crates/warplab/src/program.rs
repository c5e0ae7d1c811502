//! PTX that has been read, and is on no device yet.

use crate::error::{ErrorKind, Result};
use crate::sources::{Origin, Sources};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use warplab_ptx::limits::TEXT_BYTES;

/// Registers per thread, by kernel and then by architecture (`sm_90`). PTX itself does not say.
pub type RegisterCounts = BTreeMap<String, BTreeMap<String, u32>>;

/// Parsed PTX, and what is known of where it came from.
#[derive(Clone)]
pub struct Program {
    /// What messages call it: usually its path.
    pub name: String,
    /// With LF line ends.
    pub text: String,
    pub module: Arc<warplab_ptx::Module>,
    /// ptxas's figures, if `warplab build` wrote this PTX.
    pub registers: RegisterCounts,
    pub sources: Arc<Sources>,
}

impl Program {
    /// Reads a PTX file, which may be a pipe with no end.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| ErrorKind::BadInput.because(format!("{name}: {cause}")))?;
        Self::parse(&name, text_of(&name, &bytes)?)
    }

    pub fn parse(name: &str, text: String) -> Result<Self> {
        let module = warplab_ptx::parse(&text)
            .map_err(|error| ErrorKind::InvalidPtx.because(format!("{name}: {error}")))?;
        let sources = Sources::new(name, &text, Origin::Disk).into();
        let (module, registers) = (Arc::new(module), RegisterCounts::new());
        Ok(Self { name: name.into(), text, module, registers, sources })
    }

    /// Says where the files of its line table are.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { sources: Sources::new(&self.name, &self.text, origin).into(), ..self }
    }
}

pub(crate) fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    let refuse = |cause: &str| Err(ErrorKind::InvalidPtx.because(format!("{name}: {cause}")));
    let text = warplab_text::decode(bytes);
    // NVRTC ends its PTX as a C string.
    let text = text.strip_suffix('\0').unwrap_or(&text);
    if text.contains('\0') {
        return refuse(
            "it is binary, as a cubin or a fatbin is, not PTX text. `nvcc -ptx` writes PTX",
        );
    }
    if bytes.len() > TEXT_BYTES {
        return refuse(&format!("it is over the limit of {} MiB of PTX", TEXT_BYTES >> 20));
    }
    Ok(text.to_owned())
}
