//! Modules, and the functions and variables in them.

use super::Session;
use crate::protocol::{Answer, Handle, Refusal, code};
use crate::{ASSUMED_REGISTERS, KernelFacts, PtxImage};
use std::collections::HashMap;
use std::sync::{Arc, PoisonError};
use warplab_grid::KernelNeeds;
use warplab_sim::{Kernel, Module};

/// The two values of `CUfunction_attribute` that a program may set.
const MAX_DYNAMIC_SHARED: u32 = 8;
const CARVEOUT: u32 = 9;

/// The owner of a module that was loaded as a library.
pub const EVERY_CONTEXT: Handle = 0;

pub struct Loaded {
    program: Arc<PtxImage>,
    module: Module,
    /// Those looked up so far.
    functions: HashMap<String, Handle>,
}

#[derive(Clone)]
pub struct Function {
    pub program: Arc<PtxImage>,
    pub kernel: Kernel,
    pub facts: KernelFacts,
    pub most_dynamic_shared: u32,
    carveout: i32,
}

impl Function {
    pub fn registers(&self) -> u32 {
        self.facts.registers.unwrap_or(ASSUMED_REGISTERS)
    }

    pub fn needs(&self) -> KernelNeeds {
        KernelNeeds { registers: Some(self.registers()), ..self.kernel.needs() }
    }
}

impl Session {
    pub(super) fn load_module(
        &mut self,
        image: &[u8],
        path: &str,
        library: bool,
    ) -> Answer<Handle> {
        let context = if library { EVERY_CONTEXT } else { self.working_context()? };
        let mut programs = self.shared.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let program = programs.read(image, path, self.sm(), &self.shared.settings.locate)?;
        drop(programs);
        let module = self.simulator.load_parsed(program.module.clone())?;
        self.shared.ledger().unreleased.modules += 1;
        Ok(self.modules.add(context, Loaded { program, module, functions: HashMap::new() }))
    }

    pub(super) fn unload_module(&mut self, module: Handle) -> Answer<()> {
        let context = self.modules.owner(module)?;
        self.drain(context)?;
        self.remove_module(module)?;
        if context == EVERY_CONTEXT { Ok(()) } else { self.check_context(context) }
    }

    /// No work can be using it, so none is waited for.
    pub(super) fn check_module(&mut self, image: &[u8], path: &str) -> Answer<()> {
        let module = self.load_module(image, path, true)?;
        self.remove_module(module)
    }

    fn remove_module(&mut self, module: Handle) -> Answer<()> {
        let loaded = self.modules.remove(module)?;
        self.discard_module(module, loaded);
        self.released(|objects| &mut objects.modules);
        Ok(())
    }

    pub(super) fn discard_module(&mut self, module: Handle, loaded: Loaded) {
        self.functions.remove_all_of(module);
        self.simulator.unload(loaded.module);
    }

    pub(super) fn function(&mut self, module: Handle, name: &str) -> Answer<Handle> {
        let loaded = self.modules.get_mut(module)?;
        if let Some(&known) = loaded.functions.get(name) {
            return Ok(known);
        }
        let kernel = loaded.module.kernel(name).map_err(|error| match Refusal::from(error) {
            missing if missing.code == code::NOT_FOUND => missing,
            other => Refusal::new(
                other.code,
                format!("the simulator cannot run `{name}`: {}", other.why),
            ),
        })?;
        let shared_per_block = self.simulator.config().arch.limits().shared_per_block;
        let function = Function {
            facts: loaded.program.provenance.kernels.get(name).cloned().unwrap_or_default(),
            program: loaded.program.clone(),
            most_dynamic_shared: shared_per_block.saturating_sub(kernel.needs().static_shared),
            kernel,
            carveout: -1,
        };
        let handle = self.functions.add(module, function);
        loaded.functions.insert(name.into(), handle);
        Ok(handle)
    }

    /// A variable's address and size.
    pub(super) fn global(&self, module: Handle, name: &str) -> Answer<[u64; 2]> {
        let missing =
            || Refusal::new(code::NOT_FOUND, format!("the module has no variable named `{name}`"));
        let loaded = self.modules.get(module)?;
        let region = loaded.module.global(name).ok_or_else(missing)?;
        if loaded.program.module.variables.iter().any(|it| it.managed && it.name == name) {
            self.shared.ledger().managed_variables.insert(name.into());
        }
        Ok([region.base, region.size])
    }

    pub(super) fn parameters(&self, function: Handle) -> Answer<Vec<u64>> {
        let parameters = self.functions.get(function)?.kernel.function().params.iter();
        Ok(parameters
            .flat_map(|parameter| [parameter.offset.into(), parameter.size.into()])
            .collect())
    }

    pub(super) fn largest_block(&self, function: Handle) -> Answer<u32> {
        let needs = self.functions.get(function)?.needs();
        Ok(self.simulator.config().arch.limits().largest_block(&needs))
    }

    pub(super) fn function_attribute(&self, handle: Handle, attribute: u32) -> Answer<u64> {
        let function = self.functions.get(handle)?;
        let module = &function.program.module;
        let constants = module.variables.iter().filter(|v| v.space == warplab_ptx::Space::Const);
        let locals = function.kernel.function().body.iter().flat_map(|body| &body.locals);
        Ok(match attribute {
            0 => self.largest_block(handle)?.into(),
            1 => function.needs().static_shared.into(),
            2 => constants.map(|variable| variable.size).sum(),
            3 => locals.map(|variable| variable.size).sum(),
            4 => function.registers().into(),
            5 => module.target.sm.into(),
            6 => self.sm().into(),
            MAX_DYNAMIC_SHARED => function.most_dynamic_shared.into(),
            CARVEOUT => function.carveout as u64,
            7 | 10..=15 => 0, // The cache mode, and clusters.
            _ => return Err(Refusal::invalid(format!("{attribute} is not a function attribute"))),
        })
    }

    pub(super) fn set_function_attribute(
        &mut self,
        function: Handle,
        attribute: u32,
        value: i32,
    ) -> Answer<()> {
        let function = self.functions.get_mut(function)?;
        let opt_in = self.simulator.config().arch.limits().shared_per_block_opt_in;
        let room = opt_in.saturating_sub(function.needs().static_shared);
        match attribute {
            MAX_DYNAMIC_SHARED if value as u32 <= room => {
                function.most_dynamic_shared = value as u32
            }
            MAX_DYNAMIC_SHARED => {
                return Err(Refusal::invalid(format!(
                    "{value} bytes of dynamic shared memory: the most is {room}"
                )));
            }
            CARVEOUT if (-1..=100).contains(&value) => function.carveout = value,
            11..=15 => {
                return Err(Refusal::new(
                    code::NOT_SUPPORTED,
                    "the simulator does not implement clusters",
                ));
            }
            _ => {
                return Err(Refusal::invalid(format!(
                    "attribute {attribute} cannot be set to {value}"
                )));
            }
        }
        Ok(())
    }

    /// 90 for sm_90.
    fn sm(&self) -> u32 {
        let (major, minor) = self.simulator.config().arch.capability();
        major * 10 + minor
    }
}
