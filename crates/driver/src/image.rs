//! The PTX that programs load, and where it came from.

use crate::fatbin;
use crate::protocol::{Answer, Refusal, code};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use warplab_ptx::Module;

/// The newest PTX of CUDA 13.
const NEWEST_MAJOR: u32 = 9;
const CUBIN: &[u8] = b"\x7fELF";

/// Given PTX as text and as a module, and its path if the program loaded it from one.
pub type Locate = Box<dyn Fn(&str, &Module, Option<&Path>) -> Provenance + Send + Sync>;

/// What the files around some PTX say about it.
#[derive(Debug, Default)]
pub struct Provenance {
    /// Its path, or else a description.
    pub name: String,
    pub is_file: bool,
    pub kernels: HashMap<String, KernelFacts>,
}

#[derive(Clone, Debug, Default)]
pub struct KernelFacts {
    pub registers: Option<u32>,
    /// What the source calls each PTX parameter; empty if that is not known.
    pub parameters: Vec<String>,
}

#[derive(Debug)]
pub struct PtxImage {
    pub text: String,
    pub provenance: Provenance,
    pub(crate) module: Arc<Module>,
}

/// Each text is read once, though every test of a suite loads it.
#[derive(Default)]
pub(crate) struct PtxImages(Vec<Arc<PtxImage>>);

impl PtxImages {
    /// Of a fatbin, it takes the PTX that best suits a device of `sm`.
    pub fn read(
        &mut self,
        image: &[u8],
        path: &str,
        sm: u32,
        locate: &Locate,
    ) -> Answer<Arc<PtxImage>> {
        let (text, path) = match image.starts_with(fatbin::MAGIC) {
            true => (text_of(&fatbin::ptx_in_fatbin(image, sm)?)?, ""),
            false => (text_of(image)?, path),
        };
        if let Some(known) = self.0.iter().find(|known| known.text == text) {
            return Ok(known.clone());
        }
        let module = warplab_ptx::parse(&text)
            .map_err(|error| Refusal::new(code::INVALID_PTX, format!("PTX {error}")))?;
        let (major, minor) = module.version;
        if major > NEWEST_MAJOR {
            let why = format!("PTX {major}.{minor} is newer than {NEWEST_MAJOR}.x");
            return Err(Refusal::new(code::UNSUPPORTED_PTX_VERSION, why));
        }
        let provenance = locate(&text, &module, (!path.is_empty()).then(|| Path::new(path)));
        let program = Arc::new(PtxImage { text, provenance, module: Arc::new(module) });
        self.0.push(program.clone());
        Ok(program)
    }
}

fn text_of(image: &[u8]) -> Answer<String> {
    if image.starts_with(CUBIN) {
        let why = "the simulator runs PTX, and this is a cubin. Load the PTX instead";
        return Err(Refusal::new(code::NO_BINARY_FOR_GPU, why));
    }
    let text = warplab_text::decode(image.split(|&byte| byte == 0).next().unwrap_or(image));
    if !text.contains(".version") {
        return Err(Refusal::new(
            code::INVALID_IMAGE,
            "the image is not PTX: it has no `.version`",
        ));
    }
    Ok(text)
}
