//! Memory pools. They count what is allocated from them, and keep nothing in reserve.

use super::table::new_handle;
use crate::protocol::{Answer, DEFAULT_POOL, Handle, Refusal, code};
use std::collections::HashMap;

pub struct Pools {
    all: HashMap<Handle, Pool>,
    current: Handle,
}

struct Pool {
    /// Attributes 1 to 4: three switches for reuse, and the release threshold.
    settings: [u64; 4],
    /// 0 for no limit.
    most_bytes: u64,
    used: u64,
    highest: u64,
}

impl Default for Pools {
    fn default() -> Self {
        Self { all: [(DEFAULT_POOL, Pool::new(0))].into(), current: DEFAULT_POOL }
    }
}

impl Pool {
    fn new(most_bytes: u64) -> Self {
        Self { settings: [1, 1, 1, 0], most_bytes, used: 0, highest: 0 }
    }
}

impl Pools {
    pub fn create(&mut self, most_bytes: u64) -> Handle {
        let pool = new_handle();
        self.all.insert(pool, Pool::new(most_bytes));
        pool
    }

    /// What was allocated from it lives on.
    pub fn destroy(&mut self, pool: Handle) -> Answer<()> {
        if pool == DEFAULT_POOL {
            return Err(Refusal::invalid("the default pool cannot be destroyed"));
        }
        if pool == self.current {
            self.current = DEFAULT_POOL;
        }
        self.all.remove(&pool).map(drop).ok_or_else(stale)
    }

    pub fn current(&self) -> Handle {
        self.current
    }

    pub fn choose(&mut self, pool: Handle) -> Answer<()> {
        self.get(pool)?;
        self.current = pool;
        Ok(())
    }

    /// `pool`, or with 0 the current one.
    pub fn with_room(&mut self, pool: Handle, bytes: u64) -> Answer<Handle> {
        let handle = if pool == 0 { self.current } else { pool };
        let Pool { most_bytes, used, .. } = *self.get(handle)?;
        if most_bytes != 0 && bytes > most_bytes.saturating_sub(used) {
            return Err(Refusal::new(
                code::OUT_OF_MEMORY,
                format!("the pool holds at most {most_bytes} bytes"),
            ));
        }
        Ok(handle)
    }

    pub fn take(&mut self, pool: Handle, bytes: u64) {
        self.all.entry(pool).and_modify(|pool| {
            pool.used += bytes;
            pool.highest = pool.highest.max(pool.used);
        });
    }

    pub fn give_back(&mut self, pool: Handle, bytes: u64) {
        self.all.entry(pool).and_modify(|pool| pool.used -= bytes);
    }

    /// By `CUmemPool_attribute`.
    pub fn attribute(&mut self, pool: Handle, attribute: u32) -> Answer<u64> {
        let pool = self.get(pool)?;
        match attribute {
            1..=4 => Ok(pool.settings[attribute as usize - 1]),
            5 | 7 => Ok(pool.used),
            6 | 8 => Ok(pool.highest),
            _ => Err(Refusal::invalid(format!("{attribute} is not a pool's attribute"))),
        }
    }

    pub fn set_attribute(&mut self, pool: Handle, attribute: u32, value: u64) -> Answer<()> {
        let pool = self.get(pool)?;
        match (attribute, value) {
            (1..=4, _) => pool.settings[attribute as usize - 1] = value,
            (6 | 8, 0) => pool.highest = pool.used,
            _ => {
                return Err(Refusal::invalid(format!(
                    "attribute {attribute} cannot be set to {value}"
                )));
            }
        }
        Ok(())
    }

    fn get(&mut self, pool: Handle) -> Answer<&mut Pool> {
        self.all.get_mut(&pool).ok_or_else(stale)
    }
}

fn stale() -> Refusal {
    Refusal::invalid("the pool was destroyed, or never made")
}
