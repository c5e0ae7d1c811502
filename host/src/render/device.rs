//! The line of a report that names its device.

use super::text::{Page, plain};
use warplab::internal::DeviceInfo;

/// Says which device ran, and why.
pub fn device_field(page: &mut Page, device: &DeviceInfo) {
    page.field("device", format_args!("{}\n{}", summary(device), plain(&device.reason)));
}

pub fn summary(device: &DeviceInfo) -> String {
    format!("{} ({}, {}, {} SMs)", plain(&device.name), device.id, device.arch, device.sms)
}
