use std::io::{self, Read};

/// It leaves room for a large polygon in a column of well-known text.
const MOST_ROW_BYTES: u64 = 1 << 26;

/// Turns CR and CRLF into LF and ends the text with one, so that lines can be counted.
pub struct OneLineEnd<R> {
    source: R,
    /// The last byte read, as it was.
    last: u8,
}

impl<R> OneLineEnd<R> {
    pub fn new(source: R) -> Self {
        Self { source, last: 0 }
    }
}

impl<R: Read> Read for OneLineEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 && !buffer.is_empty() {
            let count = self.source.read(buffer)?;
            if count == 0 {
                buffer[0] = b'\n';
                let was_ended = matches!(std::mem::replace(&mut self.last, b'\n'), b'\r' | b'\n');
                return Ok(usize::from(!was_ended));
            }
            for i in 0..count {
                let byte = buffer[i];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from((self.last, byte) != (b'\r', b'\n'));
                self.last = byte;
            }
        }
        Ok(kept)
    }
}

/// Hands on only whole lines, so that its reader can tell when it has had all that has arrived.
pub struct WholeLines<R> {
    source: R,
    /// The bytes before `handed` have been handed on, and those from `whole` on are an unfinished line.
    buffer: Vec<u8>,
    handed: usize,
    whole: usize,
    /// How many bytes came before the buffer, and where the last line that is not empty ends.
    passed: u64,
    content_end: u64,
    /// Where the row that is being read starts.
    pub row_start: u64,
}

impl<R: Read> WholeLines<R> {
    /// `start` has been read from the source already.
    pub fn new(start: Vec<u8>, source: R) -> Self {
        let mut lines = Self {
            source,
            buffer: start,
            handed: 0,
            whole: 0,
            passed: 0,
            content_end: 0,
            row_start: 0,
        };
        lines.find_whole_lines(0);
        lines
    }

    /// Whether a reader that has come to this offset would have to wait for its next line.
    pub fn is_used_up_at(&self, offset: u64) -> bool {
        offset >= self.content_end
    }

    fn find_whole_lines(&mut self, from: usize) {
        if let Some(last) = self.buffer[from..].iter().rposition(|&byte| byte == b'\n') {
            self.whole = from + last + 1;
            if let Some(content) = self.buffer[..self.whole].iter().rposition(|&byte| byte != b'\n')
            {
                self.content_end = self.passed + content as u64 + 2;
            }
        }
    }
}

impl<R: Read> Read for WholeLines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.handed == self.whole {
            self.buffer.drain(..self.whole);
            (self.passed, self.handed, self.whole) = (self.passed + self.whole as u64, 0, 0);
            let old_length = self.buffer.len();
            if self.passed + old_length as u64 > self.row_start + MOST_ROW_BYTES {
                return Err(io::Error::other(format!(
                    "a row has more than {MOST_ROW_BYTES} bytes, which is the limit; a quote may have been left open"
                )));
            }
            if read_more(&mut self.source, &mut self.buffer)? == 0 {
                return Ok(0);
            }
            self.find_whole_lines(old_length);
        }
        let count = (&self.buffer[self.handed..self.whole]).read(out)?;
        self.handed += count;
        Ok(count)
    }
}

/// Appends what one read brings, which from a pipe is whatever has arrived.
pub fn read_more(source: &mut impl Read, text: &mut Vec<u8>) -> io::Result<usize> {
    /// It is a few thousand rays, which is enough to share among threads.
    const MOST_BYTES: usize = 1 << 18;
    let old_length = text.len();
    text.resize(old_length + MOST_BYTES, 0);
    let count = loop {
        match source.read(&mut text[old_length..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => break outcome,
        }
    };
    text.truncate(old_length + count.as_ref().map_or(0, |&count| count));
    count
}
