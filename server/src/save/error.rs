use engine::LoadError;

use crate::store::envelope::EnvelopeError;

#[derive(Debug, thiserror::Error)]
pub enum OpenRunError {
    #[error("its snapshot {0}")]
    Snapshot(EnvelopeError),
    #[error("it was saved under the rules of a newer release")]
    NewerRules,
    #[error("entry {0} of its journal {1}")]
    Journal(u64, EnvelopeError),
    #[error("entry {0} of its journal was written under other rules")]
    OtherRules(u64),
    #[error("entry {0} of its journal is missing")]
    Gap(u64),
    #[error(transparent)]
    Game(#[from] LoadError),
}

impl OpenRunError {
    pub(crate) fn is_corruption(&self) -> bool {
        matches!(
            self,
            Self::Snapshot(EnvelopeError::Damaged)
                | Self::Journal(_, EnvelopeError::Damaged)
                | Self::Gap(_)
                | Self::Game(LoadError::Damaged(_))
        )
    }
}
