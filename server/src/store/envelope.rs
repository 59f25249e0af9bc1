//! The wrapping of every stored blob: a format version, a checksum, and the bytes.

use std::io::Read;

/// The save format. A blob of a later one is refused untouched.
const FORMAT: u8 = 1;
/// No blob of ours comes near this once unpacked, so a damaged one cannot use up memory.
const MOST_BYTES: u64 = 64 * 1024 * 1024;
const COMPRESSION_LEVEL: i32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnvelopeError {
    #[error("does not match its checksum")]
    Damaged,
    #[error("has save format {0}, from a newer release")]
    Newer(u8),
}

pub(crate) fn wrap(payload: &[u8]) -> Vec<u8> {
    let mut blob = Vec::with_capacity(payload.len() + 5);
    blob.push(FORMAT);
    blob.extend(payload);
    blob.extend(crc32fast::hash(&blob).to_le_bytes());
    blob
}

pub(crate) fn unwrap(blob: &[u8]) -> Result<&[u8], EnvelopeError> {
    let sound =
        blob.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body) == u32::from_le_bytes(**sum));
    match sound.and_then(|(body, _)| body.split_first()) {
        Some((&FORMAT, payload)) => Ok(payload),
        Some((&format, _)) if format > FORMAT => Err(EnvelopeError::Newer(format)),
        _ => Err(EnvelopeError::Damaged),
    }
}

pub(crate) fn pack(payload: &[u8]) -> Vec<u8> {
    wrap(&compress(payload))
}

pub(crate) fn compress(payload: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(payload, COMPRESSION_LEVEL).expect("compressing into memory cannot fail")
}

pub(crate) fn unpack(blob: &[u8]) -> Result<Vec<u8>, EnvelopeError> {
    let mut payload = Vec::new();
    let decoder = zstd::Decoder::with_buffer(unwrap(blob)?).map_err(|_| EnvelopeError::Damaged)?;
    match decoder.take(MOST_BYTES).read_to_end(&mut payload) {
        Ok(length) if (length as u64) < MOST_BYTES => Ok(payload),
        _ => Err(EnvelopeError::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_zeroed_stretch_is_found() {
        let blob = pack(b"the torch, the torch, the torch");
        assert_eq!(unpack(&blob).unwrap(), b"the torch, the torch, the torch");
        for (start, end) in
            (0..blob.len()).flat_map(|start| (start..=blob.len()).map(move |end| (start, end)))
        {
            let mut damaged = blob.clone();
            damaged[start..end].fill(0);
            assert!(damaged == blob || unpack(&damaged) == Err(EnvelopeError::Damaged), "{start}..{end}");
        }
    }

    #[test]
    fn a_later_format_is_told_from_damage() {
        let mut blob = vec![FORMAT + 1, 7];
        blob.extend(crc32fast::hash(&blob).to_le_bytes());
        assert_eq!(unwrap(&blob), Err(EnvelopeError::Newer(FORMAT + 1)));
    }
}
