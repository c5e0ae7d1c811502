//! CUDA arrays, as far as copies go: each is an allocation whose rows have no padding.

use super::{Session, attributes};
use crate::protocol::{Address, Answer, ArrayDescriptor, Handle, Refusal, code};

const LAYERED: u32 = 1;
const CUBEMAP: u32 = 4;

pub struct Array {
    address: Address,
    descriptor: ArrayDescriptor,
}

impl Session {
    pub(super) fn create_array(&mut self, descriptor: ArrayDescriptor) -> Answer<Handle> {
        let (context, element) = (self.working_context()?, element_bytes(descriptor)?);
        self.check_array_size(descriptor)?;
        let address =
            self.allocate(descriptor.size.iter().fold(element, |all, side| all * side.max(&1)))?;
        Ok(self.arrays.add(context, Array { address, descriptor }))
    }

    pub(super) fn destroy_array(&mut self, array: Handle) -> Answer<()> {
        self.drain(self.arrays.owner(array)?)?;
        let address = self.arrays.remove(array)?.address;
        self.free(address)
    }

    pub(super) fn array_facts(&self, array: Handle) -> Answer<[u64; 8]> {
        let Array { address, descriptor } = *self.arrays.get(array)?;
        let ArrayDescriptor { size: [x, y, z], format, channels, flags } = descriptor;
        Ok([
            address,
            element_bytes(descriptor)?,
            x,
            y,
            z,
            format.into(),
            channels.into(),
            flags.into(),
        ])
    }

    fn check_array_size(&self, descriptor: ArrayDescriptor) -> Answer<()> {
        let size @ [width, height, depth] = descriptor.size;
        let (layered, cubemap) = (descriptor.flags & LAYERED != 0, descriptor.flags & CUBEMAP != 0);
        // Each choice is the device attributes that bound the three sides.
        let choices: &[[u32; 3]] = match () {
            _ if width == 0 || layered && depth == 0 => &[],
            _ if cubemap && (width != height || depth % 6 != 0 || !layered && depth != 6) => &[],
            _ if cubemap => &[[53, 53, 54]],
            _ if layered => &[[27, 28, 29]],
            _ if depth == 0 => &[[22, 23, 26]],
            _ if height == 0 => &[],
            _ => &[[24, 25, 26], [47, 48, 49]],
        };
        let limit =
            |attribute| attributes::of_device(self.simulator.config(), attribute).unwrap_or(0);
        match choices
            .iter()
            .any(|limits| size.iter().zip(limits).all(|(&side, &most)| side <= limit(most)))
        {
            true => Ok(()),
            false => {
                Err(Refusal::invalid(format!("no array of that kind is {width}x{height}x{depth}")))
            }
        }
    }
}

fn element_bytes(ArrayDescriptor { format, channels, .. }: ArrayDescriptor) -> Answer<u64> {
    // By `CUarray_format`: unsigned integers, signed ones, and floats.
    let bytes = match format {
        0x01 | 0x08 => 1,
        0x02 | 0x09 | 0x10 => 2,
        0x03 | 0x0a | 0x20 => 4,
        _ => {
            let why = format!("the simulator does not implement array format {format:#x}");
            return Err(Refusal::new(code::NOT_SUPPORTED, why));
        }
    };
    match channels {
        1 | 2 | 4 => Ok(bytes * u64::from(channels)),
        _ => Err(Refusal::invalid(format!("an element has 1, 2 or 4 channels, not {channels}"))),
    }
}
