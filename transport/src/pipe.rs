use tokio::sync::mpsc;

const CAPACITY: usize = 64;

/// One end of an in-memory transport for text frames.
pub struct Pipe {
    pub outgoing: mpsc::Sender<String>,
    pub incoming: mpsc::Receiver<String>,
}

impl Pipe {
    pub fn pair() -> (Self, Self) {
        let ((a_out, b_in), (b_out, a_in)) = (mpsc::channel(CAPACITY), mpsc::channel(CAPACITY));
        (Self { outgoing: a_out, incoming: a_in }, Self { outgoing: b_out, incoming: b_in })
    }
}
