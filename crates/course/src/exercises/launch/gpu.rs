//! The device that a case describes, which a launch is chosen for and held against.

use crate::exercises::case::Values;
use warplab_grid::{Arch, Limits, parse};
use warplab_sim::{ASSUMED_REGISTERS, Config};

pub struct Gpu {
    pub arch: Arch,
    pub sms: u32,
    pub limits: Limits,
    /// Per thread. The case supposes it, since only ptxas knows a kernel's.
    pub registers: u32,
}

impl Gpu {
    /// What a case may set. The limits of an SM follow from `arch`.
    pub const SETTINGS: [&str; 8] = [
        "arch",
        "sms",
        "registers",
        "max_threads_per_block",
        "max_shared_per_block",
        "max_grid_x",
        "max_grid_y",
        "max_grid_z",
    ];
    const OF_ARCH: [&str; 4] =
        ["threads_per_sm", "blocks_per_sm", "registers_per_sm", "shared_per_sm"];

    pub fn of(values: &Values) -> Result<Self, String> {
        let usual = Config::default();
        let arch = match values.get("arch").map(toml::Value::as_str) {
            None => usual.arch,
            Some(None) => return Err("write `arch` in quotes, as in \"sm_86\"".into()),
            Some(Some(name)) => name.parse::<Arch>().map_err(|why| why.to_string())?,
        };
        let setting = |key: &str, usual: u32, most: u32| match number(values, key)? {
            None => Ok(usual),
            Some(value) if (1..=most.into()).contains(&value) => Ok(value as u32),
            Some(_) => Err(format!("give `{key}` from 1 to {most}")),
        };
        let mut limits = arch.limits();
        for (key, limit) in [
            ("max_threads_per_block", &mut limits.threads_per_block),
            ("max_shared_per_block", &mut limits.shared_per_block),
            ("max_grid_x", &mut limits.grid.x),
            ("max_grid_y", &mut limits.grid.y),
            ("max_grid_z", &mut limits.grid.z),
        ] {
            *limit = setting(key, *limit, *limit)?;
        }
        // Opting in to more takes a call to the driver, which `launch` cannot make.
        limits.shared_per_block_opt_in = limits.shared_per_block;
        let sms = setting("sms", usual.sms, u16::MAX.into())?;
        let registers =
            setting("registers", ASSUMED_REGISTERS, warplab_grid::REGISTERS_PER_THREAD)?;
        let gpu = Self { arch, sms, limits, registers };
        for key in Self::OF_ARCH {
            if number(values, key)?
                .is_some_and(|value| Some(value) != gpu.limit(key).map(u64::from))
            {
                return Err(format!("`{key}` follows from `arch`; give that instead"));
            }
        }
        Ok(gpu)
    }

    /// By the name under which `launch` takes it.
    pub fn limit(&self, name: &str) -> Option<u32> {
        Some(match name {
            "sms" => self.sms,
            "registers" => self.registers,
            "max_threads_per_block" => self.limits.threads_per_block,
            "max_shared_per_block" => self.limits.shared_per_block,
            "max_grid_x" => self.limits.grid.x,
            "max_grid_y" => self.limits.grid.y,
            "max_grid_z" => self.limits.grid.z,
            "threads_per_sm" => self.limits.threads_per_sm,
            "blocks_per_sm" => self.limits.blocks_per_sm,
            "registers_per_sm" => self.limits.registers_per_sm,
            "shared_per_sm" => self.limits.shared_per_sm,
            _ => return None,
        })
    }
}

pub fn number(values: &Values, key: &str) -> Result<Option<u64>, String> {
    let read = |value: &toml::Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        parse::count(&text).map_err(|why| format!("{key}: {why}"))
    };
    values.get(key).map(read).transpose()
}

/// Of a case that has been read, and so has it.
pub fn size(values: &Values, key: &str) -> u64 {
    number(values, key).ok().flatten().expect("reading a case checks its sizes")
}
