#!/usr/bin/perl
# A small HTTP server on $PORT. Its argument says how it behaves.
use strict;
use IO::Socket::INET;

my $mode = shift;
my $started = time;
die "cannot load the model: no token\n" if $mode eq 'dies';
sleep 600 if $mode eq 'silent';
$SIG{CHLD} = 'IGNORE';
my $server = IO::Socket::INET->new(LocalAddr => '127.0.0.1', LocalPort => $ENV{PORT}, Listen => 16) or die $!;
my $generated = 0;
while (1) {
  my $client = $server->accept or next;
  my ($path) = <$client> =~ /^\S+ (\S+)/;
  my ($length, $body) = (0, '');
  while (<$client>) { $length = $1 if /^content-length: (\d+)/i; last if /^\r?$/ }
  read $client, $body, $length;
  $generated++ if $path eq '/generate';
  next if fork;
  my $status = $mode eq 'loading' || time - $started < 2 ? 503 : 200;
  my $text = $mode eq 'garbles' && $generated > 1 ? 'noise' : "$ENV{GREETING} ’$ENV{TOKEN}";
  my $cards = () = glob '/dev/dri/renderD*';
  my $answer = qq({"echo": ) . ($body || 'null') . qq(, "cards": $cards, "choices": [{"text": "$text"}]});
  print $client "HTTP/1.1 $status X\r\nContent-Length: ", length $answer, "\r\nConnection: close\r\n\r\n$answer";
  exit;
}
