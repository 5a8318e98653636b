//! Usage records that go to a syslog socket, which a transcript has no way to listen on.

use std::os::unix::net::UnixDatagram;
use std::time::Duration;

use bstr::ByteSlice;

use crate::support::Site;

#[test]
fn a_usage_record_reaches_a_syslog_socket() {
    let site = Site::new(&[("lib/1.yaml", "")]);
    let socket = UnixDatagram::bind(site.path("syslog")).unwrap();
    let patience = Duration::from_secs(60);
    socket.set_read_timeout(Some(patience)).unwrap();

    site.bash("RMOD_USAGE_LOG=$TREE/../syslog rmod run lib -- true");

    let mut buffer = [0; 1000];
    let length = socket.recv(&mut buffer).unwrap();
    let message = buffer[..length].as_bstr();
    assert!(
        message.starts_with(br#"<14>rmod: {"asked":true,"#),
        "{message}"
    );
}
