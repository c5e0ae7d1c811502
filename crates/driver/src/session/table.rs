//! Objects by their handles.

use crate::protocol::{Answer, Handle, Refusal, code};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// No handle is used twice, so a stale one, or one of another kind, is always caught.
pub fn new_handle() -> Handle {
    // Clear of the default streams' handles, and aligned as a pointer would be.
    static NEXT: AtomicU64 = AtomicU64::new(0x1000);
    NEXT.fetch_add(0x10, Relaxed)
}

pub struct Table<T> {
    noun: &'static str,
    /// Each with the handle of its owner.
    objects: HashMap<Handle, (Handle, T)>,
}

impl<T> Table<T> {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, objects: HashMap::new() }
    }

    pub fn add(&mut self, owner: Handle, object: T) -> Handle {
        let handle = new_handle();
        self.objects.insert(handle, (owner, object));
        handle
    }

    pub fn owner(&self, handle: Handle) -> Answer<Handle> {
        self.objects.get(&handle).map(|entry| entry.0).ok_or_else(|| stale(self.noun))
    }

    pub fn get(&self, handle: Handle) -> Answer<&T> {
        self.objects.get(&handle).map(|entry| &entry.1).ok_or_else(|| stale(self.noun))
    }

    pub fn get_mut(&mut self, handle: Handle) -> Answer<&mut T> {
        self.objects.get_mut(&handle).map(|entry| &mut entry.1).ok_or_else(|| stale(self.noun))
    }

    pub fn remove(&mut self, handle: Handle) -> Answer<T> {
        self.objects.remove(&handle).map(|entry| entry.1).ok_or_else(|| stale(self.noun))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        self.objects.iter_mut().map(|(&handle, entry)| (handle, &mut entry.1))
    }

    pub fn remove_all_of(&mut self, owner: Handle) -> Vec<(Handle, T)> {
        let owned = self.objects.extract_if(|_, entry| entry.0 == owner);
        owned.map(|(handle, (_, object))| (handle, object)).collect()
    }
}

fn stale(noun: &str) -> Refusal {
    Refusal::new(code::INVALID_HANDLE, format!("the {noun} was destroyed, or never made"))
}
