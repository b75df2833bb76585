//! The families of buffer and image instructions.

use bytemuck::{Pod, Zeroable};

use crate::{Opcode, tables};

/// A MUBUF or MTBUF opcode's place in its family.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BufferInfo {
    /// The opcode described.
    pub opcode: Opcode,
    /// The family's one-element opcode.
    pub base: Opcode,
    /// How many elements it moves.
    pub elements: u16,
}

/// An image opcode's place in its family.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ImageInfo {
    /// The opcode described.
    pub opcode: Opcode,
    /// The number of the operation, shared by all its sizes and encodings.
    pub family: u16,
    /// LLVM's number for the encoding.
    pub encoding: u8,
    /// The size of the data.
    pub data_dwords: u8,
    /// The size of the address.
    pub address_dwords: u8,
    /// The number of operands that hold the address.
    pub address_operands: u8,
}

impl ImageInfo {
    /// What the whole family shares.
    pub fn base(&self) -> &'static ImageBase {
        &tables::image_bases()[usize::from(self.family)]
    }

    /// The opcode of the same operation and encoding with other sizes.
    pub fn resized(&self, data_dwords: u8, address_dwords: u8) -> Option<Opcode> {
        let key = |info: &ImageInfo| (info.family, info.encoding, info.data_dwords, info.address_dwords);
        let wanted = (self.family, self.encoding, data_dwords, address_dwords);
        tables::images().iter().find(|info| key(info) == wanted).map(|info| info.opcode)
    }
}

/// The properties of an image operation.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ImageBase([u8; 16]);

macro_rules! byte_flags {
    ($($(#[$doc:meta])+ $index:literal $name:ident,)+) => {
        $($(#[$doc])+
        pub fn $name(&self) -> bool {
            self.0[$index] != 0
        })+
    };
}

impl ImageBase {
    /// The number of address dwords before the gradients and coordinates.
    pub fn extra_args(&self) -> u32 {
        self.0[5].into()
    }

    byte_flags! {
        /// Writes the image.
        0 is_store,
        /// An atomic.
        1 is_atomic,
        /// An atomic with two data values.
        2 is_atomic_x2,
        /// Takes a sampler.
        3 has_sampler,
        /// A gather.
        4 is_gather4,
        /// Takes gradients.
        6 has_gradients,
        /// Its gradients are 16 bits wide.
        7 is_g16,
        /// Takes coordinates.
        8 has_coordinates,
        /// Takes a level of detail, a clamp or a mip level.
        9 has_lod_clamp_or_mip,
        /// May have 16-bit data.
        10 has_d16,
        /// A multi-sample load.
        11 is_msaa,
        /// A ray intersection.
        12 is_bvh,
        /// Its addresses are always 16 bits wide.
        13 is_a16,
        /// Returns nothing.
        14 is_no_return,
        /// May use point-sample acceleration.
        15 has_point_sample_accel,
    }
}

/// An image's dimensionality.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ImageDim([u8; 4]);

impl ImageDim {
    /// The meaning of a `dim` operand.
    pub fn from_encoding(encoding: i64) -> Option<ImageDim> {
        tables::image_dims().get(usize::try_from(encoding).ok()?).copied()
    }

    /// The number of coordinates.
    pub fn coordinates(&self) -> u32 {
        self.0[0].into()
    }

    /// The number of gradients.
    pub fn gradients(&self) -> u32 {
        self.0[1].into()
    }

    byte_flags! {
        /// Multi-sampled.
        2 is_msaa,
        /// An array or a cube.
        3 is_array,
    }
}

impl Opcode {
    /// The family of a MUBUF or MTBUF opcode.
    pub fn buffer_info(self) -> Option<&'static BufferInfo> {
        let table = tables::buffers();
        table.binary_search_by_key(&self, |info| info.opcode).ok().map(|index| &table[index])
    }

    /// The buffer opcode of the same family that moves this many elements.
    pub fn with_buffer_elements(self, elements: u16) -> Option<Opcode> {
        let base = self.buffer_info()?.base;
        tables::buffers().iter().find(|info| info.base == base && info.elements == elements).map(|info| info.opcode)
    }

    /// The family of an image opcode.
    pub fn image_info(self) -> Option<&'static ImageInfo> {
        let table = tables::images();
        table.binary_search_by_key(&self, |info| info.opcode).ok().map(|index| &table[index])
    }
}
