//! Every stored blob is a format version byte, the payload, and a CRC-32 of both.

use std::io::Read;

const VERSION: u8 = 1;
/// Far above any real payload. Stops a corrupt blob from exhausting memory when decompressed.
const MAX_PAYLOAD_BYTES: u64 = 64 * 1024 * 1024;
const COMPRESSION_LEVEL: i32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnvelopeError {
    #[error("does not match its checksum")]
    Damaged,
    #[error("has save format {0}, from a newer release")]
    Newer(u8),
}

pub(crate) fn encode(payload: &[u8]) -> Vec<u8> {
    let mut blob = Vec::with_capacity(payload.len() + 5);
    blob.push(VERSION);
    blob.extend(payload);
    blob.extend(crc32fast::hash(&blob).to_le_bytes());
    blob
}

pub(crate) fn decode(blob: &[u8]) -> Result<&[u8], EnvelopeError> {
    let verified =
        blob.split_last_chunk().filter(|(body, crc)| crc32fast::hash(body) == u32::from_le_bytes(**crc));
    match verified.and_then(|(body, _)| body.split_first()) {
        Some((&VERSION, payload)) => Ok(payload),
        Some((&version, _)) if version > VERSION => Err(EnvelopeError::Newer(version)),
        _ => Err(EnvelopeError::Damaged),
    }
}

pub(crate) fn encode_compressed(payload: &[u8]) -> Vec<u8> {
    encode(&compress(payload))
}

pub(crate) fn compress(payload: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(payload, COMPRESSION_LEVEL).expect("compressing into memory cannot fail")
}

pub(crate) fn decode_compressed(blob: &[u8]) -> Result<Vec<u8>, EnvelopeError> {
    let mut payload = Vec::new();
    let decoder = zstd::Decoder::with_buffer(decode(blob)?).map_err(|_| EnvelopeError::Damaged)?;
    match decoder.take(MAX_PAYLOAD_BYTES).read_to_end(&mut payload) {
        Ok(length) if (length as u64) < MAX_PAYLOAD_BYTES => Ok(payload),
        _ => Err(EnvelopeError::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeroing_any_range_of_bytes_is_detected() {
        let blob = encode_compressed(b"the torch, the torch, the torch");
        assert_eq!(decode_compressed(&blob).unwrap(), b"the torch, the torch, the torch");
        for (start, end) in
            (0..blob.len()).flat_map(|start| (start..=blob.len()).map(move |end| (start, end)))
        {
            let mut damaged = blob.clone();
            damaged[start..end].fill(0);
            assert!(
                damaged == blob || decode_compressed(&damaged) == Err(EnvelopeError::Damaged),
                "{start}..{end}"
            );
        }
    }

    #[test]
    fn a_newer_version_is_not_reported_as_damage() {
        let mut blob = vec![VERSION + 1, 7];
        blob.extend(crc32fast::hash(&blob).to_le_bytes());
        assert_eq!(decode(&blob), Err(EnvelopeError::Newer(VERSION + 1)));
    }
}
