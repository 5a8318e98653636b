//! The binary layout of SIF and squashfs images, as far as rmod reads them.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// The line that starts a SIF file, and a squashfs image made by Singularity 2.
const LAUNCH_LINE: &[u8] = b"#!/usr/bin/env run-singularity\n";

const SQUASHFS_MAGIC: &[u8] = b"hsqs";
const SQUASHFS_SIZE_AT: usize = 40;

const HEADER_SIZE: usize = 128;
const SIF_MAGIC: &[u8] = b"SIF_MAGIC";
const SIF_MAGIC_AT: usize = 32;
const PROCESSOR_AT: Range<usize> = 45..47;
const TABLE_EXTENT_AT: usize = 96;
const DATA_EXTENT_AT: usize = 112;

const DESCRIPTOR_SIZE: usize = 585;
const DESCRIPTOR_EXTENT_AT: usize = 17;
/// The first bytes of a descriptor that is in use and describes a JSON object.
const JSON_IN_USE: [u8; 5] = [0x06, 0x40, 0, 0, 1];

/// The same for a partition, and where its descriptor says what it is for.
const PARTITION_IN_USE: [u8; 5] = [0x04, 0x40, 0, 0, 1];
const PARTITION_ROLE_AT: usize = 205;
/// The partition that holds the container's files, and one that is laid over them.
pub const SYSTEM_PARTITION: u8 = 2;
pub const OVERLAY_PARTITION: u8 = 4;

/// The first bytes of the descriptor of an OCI index, which only an OCI-SIF image has.
const OCI_INDEX_IN_USE: [u8; 5] = [0x0a, 0x40, 0, 0, 1];

/// No more than this is read at once, whatever size a damaged header claims.
const READ_LIMIT: u64 = 1 << 20;

/// The first bytes of an image file. A short file has a short header.
pub struct Header(Vec<u8>);

impl Header {
    /// Reads the header of a file that has `size` bytes.
    pub fn read(file: &File, size: u64) -> Self {
        let length = size.min(HEADER_SIZE as u64);
        Header(read_extent(file, 0..length).unwrap_or_default())
    }

    /// Whether this is a SIF file, or the first few bytes of one.
    pub fn is_sif(&self) -> bool {
        let mut pairs = self.0.iter().zip(LAUNCH_LINE);
        let is_cut_short = self.0.len() < HEADER_SIZE && pairs.all(|(a, b)| a == b);
        is_cut_short || self.has_at(SIF_MAGIC_AT, SIF_MAGIC)
    }

    /// The size of the whole SIF file, unless the header is too short to say.
    pub fn sif_size(&self) -> Option<u64> {
        Some(extent_at(&self.0, DATA_EXTENT_AT)?.end)
    }

    /// The two digits by which a SIF file names its processor.
    pub fn processor_number(&self) -> Option<&[u8]> {
        self.0.get(PROCESSOR_AT).filter(|_| self.is_sif())
    }

    /// Whether the SIF file holds an OCI image, as SingularityCE makes in its OCI mode.
    pub fn is_oci_sif(&self, file: &File) -> bool {
        let extent = extent_at(&self.0, TABLE_EXTENT_AT);
        let table = extent
            .and_then(|extent| read_extent(file, extent))
            .unwrap_or_default();
        let mut descriptors = table.chunks(DESCRIPTOR_SIZE);
        descriptors.any(|descriptor| descriptor.starts_with(&OCI_INDEX_IN_USE))
    }

    /// Where the squashfs file system starts, if this is a bare squashfs image.
    pub fn squashfs_start(&self) -> Option<usize> {
        let mut starts = [0, LAUNCH_LINE.len()].into_iter();
        starts.find(|&start| self.has_at(start, SQUASHFS_MAGIC))
    }

    /// The size of the whole squashfs image, unless the header is too short to say.
    pub fn squashfs_size(&self) -> Option<u64> {
        let start = self.squashfs_start()?;
        let size = number_at(&self.0, start + SQUASHFS_SIZE_AT)?;
        Some(size.saturating_add(start as u64))
    }

    fn has_at(&self, offset: usize, bytes: &[u8]) -> bool {
        self.0.get(offset..offset + bytes.len()) == Some(bytes)
    }
}

/// The JSON objects that a SIF file holds beside its file system. Each is read when it is reached.
pub fn json_objects(file: &File) -> Option<impl Iterator<Item = Vec<u8>>> {
    let header = read_extent(file, 0..HEADER_SIZE as u64)?;
    let table = read_extent(file, extent_at(&header, TABLE_EXTENT_AT)?)?;
    let mut extents = Vec::new();
    for descriptor in table.chunks(DESCRIPTOR_SIZE) {
        if descriptor.starts_with(&JSON_IN_USE) {
            extents.extend(extent_at(descriptor, DESCRIPTOR_EXTENT_AT));
        }
    }
    let extents = extents.into_iter();
    Some(extents.filter_map(|extent| read_extent(file, extent)))
}

/// Where a SIF file's partition with this role starts.
pub fn partition(file: &File, role: u8) -> Option<u64> {
    let header = Header::read(file, HEADER_SIZE as u64);
    if !header.has_at(SIF_MAGIC_AT, SIF_MAGIC) {
        return None;
    }
    let table = read_extent(file, extent_at(&header.0, TABLE_EXTENT_AT)?)?;
    let descriptor = table.chunks(DESCRIPTOR_SIZE).find(|descriptor| {
        descriptor.starts_with(&PARTITION_IN_USE)
            && descriptor.get(PARTITION_ROLE_AT) == Some(&role)
    })?;
    number_at(descriptor, DESCRIPTOR_EXTENT_AT)
}

fn number_at(bytes: &[u8], offset: usize) -> Option<u64> {
    let field = bytes.get(offset..)?.first_chunk()?;
    Some(u64::from_le_bytes(*field))
}

/// SIF describes a part of the file by an offset that is followed by a size.
fn extent_at(bytes: &[u8], offset: usize) -> Option<Range<u64>> {
    let start = number_at(bytes, offset)?;
    let size = number_at(bytes, offset + size_of::<u64>())?;
    Some(start..start.saturating_add(size))
}

fn read_extent(file: &File, extent: Range<u64>) -> Option<Vec<u8>> {
    let size = READ_LIMIT.min(extent.end - extent.start);
    let mut bytes = vec![0; size as usize];
    file.read_exact_at(&mut bytes, extent.start).ok()?;
    Some(bytes)
}
