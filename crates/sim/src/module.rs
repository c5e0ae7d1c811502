//! A loaded module, and its kernels.

use crate::Error;
use crate::code::{self, Decoded};
use crate::memory::{Region, address};
use std::sync::Arc;
use warplab_grid::{Dim3, KernelNeeds};
use warplab_ptx as ptx;

/// PTX whose global and constant variables have their place in a [`Simulator`](crate::Simulator).
#[derive(Debug)]
pub struct Module {
    pub(crate) ptx: Arc<ptx::Module>,
    /// For each of the module's variables, its region if it has one.
    pub(crate) regions: Vec<Option<Region>>,
}

impl Module {
    pub fn ptx(&self) -> &Arc<ptx::Module> {
        &self.ptx
    }

    /// The `.global` or `.const` variable of this name.
    pub fn global(&self, name: &str) -> Option<&Region> {
        self.regions.iter().flatten().find(|region| *region.name == *name)
    }

    /// Decodes a kernel. Keep the result to launch it again without that cost.
    pub fn kernel(&self, name: &str) -> Result<Kernel, Error> {
        let index = self.ptx.kernel(name).ok_or_else(|| Error::NoSuchKernel(name.into()))?;
        let addresses = (0..self.regions.len()).map(|variable| self.address(variable)).collect();
        Ok(Kernel(Arc::new(code::link(&self.ptx, index, addresses)?)))
    }

    /// The addresses in a variable's initial value: where each goes, and its bytes.
    pub(crate) fn patches(&self, variable: &ptx::Variable) -> Vec<(u64, Vec<u8>)> {
        let patch = |relocation: &ptx::Relocation| {
            let target = match relocation.target {
                ptx::Symbol::Variable(index) => self.address(index as usize),
                ptx::Symbol::Function(index) => address::of_function(index),
                ptx::Symbol::Local(_) | ptx::Symbol::Param(_) => 0,
            };
            let bytes = target.wrapping_add_signed(relocation.addend).to_le_bytes().into_iter();
            let wanted = bytes.skip(relocation.first_byte.into()).take(relocation.bytes.into());
            (relocation.offset, wanted.collect())
        };
        variable.relocations.iter().map(patch).collect()
    }

    fn address(&self, variable: usize) -> u64 {
        self.regions[variable].as_ref().map_or(0, |region| region.base)
    }
}

/// A kernel that is ready to launch.
#[derive(Clone)]
pub struct Kernel(pub(crate) Arc<Decoded>);

impl Kernel {
    /// Its name, parameters and launch bounds.
    pub fn function(&self) -> &ptx::Function {
        &self.0.module.functions[self.0.kernel]
    }

    /// What it asks of a device. PTX does not say how many registers.
    pub fn needs(&self) -> KernelNeeds {
        let threads = |[x, y, z]: [u32; 3]| x.saturating_mul(y).saturating_mul(z);
        KernelNeeds {
            registers: None,
            static_shared: self.0.shared.static_bytes as u32,
            max_threads: self.function().bounds.max_threads.map(threads),
            indexing: Some(self.0.indexing),
        }
    }

    /// Whether it takes a block of this shape, and these bytes of parameters.
    pub fn check(&self, block: Dim3, params: &[u8]) -> Result<(), Error> {
        let required = self.function().bounds.required_threads.map(|[x, y, z]| Dim3::new(x, y, z));
        if let Some(required) = required.filter(|&required| required != block) {
            return Err(Error::RequiredBlock { required, given: block });
        }
        let expected =
            self.function().params.last().map_or(0, |last| last.offset + last.size).into();
        match params.len() as u64 {
            given if given < expected => Err(Error::Params { expected, given }),
            _ => Ok(()),
        }
    }
}
