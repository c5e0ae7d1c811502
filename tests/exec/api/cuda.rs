//! The driver API with no wrapper between, as a C program sees it.

use libloading::Library;
use std::cell::RefCell;
use std::panic::Location;

/// Stands for the argument in which a function returns its result.
pub const OUT: u64 = u64::MAX - 1;

pub struct Cuda {
    library: Library,
    /// Gathered, so that one run on a GPU shows them all.
    surprises: RefCell<Vec<String>>,
}

pub fn at<T: ?Sized>(value: &T) -> u64 {
    std::ptr::from_ref(value).cast::<u8>() as u64
}

pub fn at_mut<T: ?Sized>(value: &mut T) -> u64 {
    std::ptr::from_mut(value).cast::<u8>() as u64
}

impl Cuda {
    pub fn with(steps: impl FnOnce(&Self)) {
        // SAFETY: the library's initialisers are those that linking it would have run.
        let library = unsafe { Library::new("libcuda.so.1") }.expect("a CUDA driver");
        let cuda = Self { library, surprises: RefCell::default() };
        steps(&cuda);
        assert!(cuda.surprises.borrow().is_empty(), "{}", cuda.surprises.borrow().join("\n"));
        std::mem::forget(cuda.library);
    }

    pub fn address_of(&self, name: &str) -> u64 {
        // SAFETY: any symbol is an address.
        *unsafe { self.library.get::<usize>(name.as_bytes()) }.expect(name) as u64
    }

    /// Expects `code`, and gives what the function wrote to [`OUT`].
    #[track_caller]
    pub fn gives(&self, code: u32, name: &str, arguments: &[u64]) -> u64 {
        type Any = extern "C" fn(u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64) -> u32;
        let (mut out, mut words) = (0u64, [0; 11]);
        let place = at_mut(&mut out);
        for (word, &argument) in words.iter_mut().zip(arguments) {
            *word = if argument == OUT { place } else { argument };
        }
        let [a, b, c, d, e, f, g, h, i, j, k] = words;
        // SAFETY: on 64-bit Linux each integer or pointer takes one word, and spare words are ignored.
        let function: Any = unsafe { std::mem::transmute(self.address_of(name) as usize) };
        self.same((name, function(a, b, c, d, e, f, g, h, i, j, k)), (name, code));
        out
    }

    #[track_caller]
    pub fn ok(&self, name: &str, arguments: &[u64]) -> u64 {
        self.gives(0, name, arguments)
    }

    #[track_caller]
    pub fn same<T: PartialEq + std::fmt::Debug>(&self, found: T, expected: T) {
        if found != expected {
            let surprise = format!("{}: {found:?}, not {expected:?}", Location::caller());
            eprintln!("{surprise}");
            self.surprises.borrow_mut().push(surprise);
        }
    }

    /// Reads memory that the driver gave to the host, with no call.
    pub fn peek<const N: usize>(&self, address: u64) -> [u32; N] {
        // SAFETY: the tests give the start of a live allocation of that size.
        unsafe { (address as *const [u32; N]).read_volatile() }
    }

    #[track_caller]
    pub fn read<const N: usize>(&self, address: u64) -> [u32; N] {
        let mut values = [0; N];
        self.ok("cuMemcpyDtoH_v2", &[at_mut(&mut values), address, 4 * N as u64]);
        values
    }
}
