package dev.ingot.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.rig.Shell;
import dev.ingot.rig.TestCa;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The formats in which users supply certificates, made by OpenSSL or by an editor. */
class CertificateFileTest {
  @TempDir static Path directory;
  private static TestCa one;
  private static TestCa two;

  @BeforeAll
  static void issue() {
    one = new TestCa(directory, "One");
    two = new TestCa(directory, "Two");
  }

  static Stream<Arguments> acceptedForms() throws IOException {
    String pem = Files.readString(one.rootFile());
    String second = Files.readString(two.rootFile());
    String both = "-nocrl -certfile $ONE -certfile $TWO";
    return Stream.of(
        form("PEM", pem, 1),
        form("DER", openssl("x509 -in $ONE -outform DER"), 1),
        form(
            "two DER",
            openssl("x509 -in $ONE -outform DER; openssl x509 -in $TWO -outform DER"),
            2),
        form("a chain", pem + second, 2),
        form("the same twice", pem + pem, 1),
        form("CRLF", pem.replace("\n", "\r\n"), 1),
        form("CR", pem.replace("\n", "\r"), 1),
        form("no final newline", pem.strip(), 1),
        form("joined on one line", pem.strip() + second, 2),
        form("all on one line", pem.replace('\n', ' '), 1),
        form("PKCS#7", openssl("crl2pkcs7 " + both), 2),
        form("PKCS#7 in DER", openssl("crl2pkcs7 -outform DER " + both), 2),
        form(
            "PKCS#7 as Windows labels it",
            openssl("crl2pkcs7 " + both + " | sed s/PKCS7/CERTIFICATE/"),
            2),
        form("a byte order mark", "\ufeff" + pem, 1),
        form("UTF-16LE", ("\ufeff" + pem).getBytes(StandardCharsets.UTF_16LE), 1),
        form("UTF-16BE", pem.getBytes(StandardCharsets.UTF_16), 1),
        form("indented", pem.indent(4), 1),
        form("indented by a web page", pem.replace("\n", "\n\u00a0\u00a0"), 1),
        form("after a text dump", openssl("x509 -in $ONE -text"), 1),
        form("trusted", openssl("x509 -in $ONE -trustout -addtrust serverAuth"), 1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("acceptedForms")
  void readsEveryAcceptedForm(String form, byte[] content, int count) throws IOException {
    assertThat(read(content)).isEqualTo(List.of(one.root(), two.root()).subList(0, count));
  }

  static Stream<Arguments> refusedForms() throws IOException {
    String pem = Files.readString(one.rootFile());
    String key = Files.readString(one.rootKeyFile());
    String secret = "contains a private key";
    String cut = "is truncated";
    String none = "contains no certificate";
    return Stream.of(
        form("a key", key, secret),
        form("a key after the certificate", pem + key, secret),
        form("the same in UTF-16", (pem + key).getBytes(StandardCharsets.UTF_16), secret),
        form("a traditional key", openssl("ec -in $KEY"), secret),
        form("a key in DER", openssl("pkey -in $KEY -outform DER"), secret),
        form(
            "a key after the certificate in DER",
            openssl("x509 -in $ONE -outform DER; openssl pkey -in $KEY -outform DER"),
            secret),
        form(
            "an encrypted key in DER",
            openssl("pkcs8 -topk8 -in $KEY -outform DER -passout pass:x"),
            secret),
        form("PKCS#12", openssl("pkcs12 -export -in $ONE -inkey $KEY -passout pass:x"), secret),
        form("no end", pem.substring(0, 300), cut),
        form("no start", pem.substring(100), cut),
        form("a line lost", pem.replaceFirst("\n.*\n-----END", "\n-----END"), cut),
        form("the second cut", pem + pem.substring(0, 300), cut),
        form("cut DER", openssl("x509 -in $ONE -outform DER | head -c 200"), cut),
        form(
            "the second DER cut",
            openssl("x509 -in $ONE -outform DER; openssl x509 -in $TWO -outform DER | head -c 200"),
            cut),
        form("empty", "", none),
        form("a proxy's login page", "<html>Please log in</html>", none),
        form("a request", openssl("req -new -key $KEY -subj /CN=x"), none),
        form("a public key", openssl("pkey -in $KEY -pubout"), none));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusedForms")
  void namesTheCauseOfARefusal(String form, byte[] content, String cause) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.kind()).isEqualTo(FailureKind.INPUT))
        .hasMessageStartingWith("root.any " + cause);
  }

  @Test
  void damageAnywhereIsAFailureAndNeverACrash() throws IOException {
    Random random = new Random(1);
    List<byte[]> forms = acceptedForms().map(form -> (byte[]) form.get()[1]).toList();
    for (int i = 0; i < 2000; i++) {
      byte[] whole = forms.get(i % forms.size());
      byte[] damaged =
          Arrays.copyOf(
              whole, random.nextBoolean() ? whole.length : 1 + random.nextInt(whole.length));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        assertThat(CertificateFile.parse(damaged)).isNotEmpty();
      } catch (Failure e) {
        assertThat(e).hasMessageMatching("(contains|is truncated).*");
      }
    }
  }

  @Test
  void warnsOfWhatWillNotWork() throws IOException {
    CaCertificate root = new CaCertificate(one.root());
    Instant end = one.root().getNotAfter().toInstant();
    CaCertificate server =
        new CaCertificate(CertificateFile.read(one.server("host").certificate(), "").get(0));
    CaCertificate plain =
        new CaCertificate(read(openssl("req -x509 -days 365 -key $KEY -subj /CN=Plain")).get(0));

    assertThat(root.warnings(end.minus(Duration.ofDays(31)))).isEmpty();
    assertThat(root.warnings(end.minus(Duration.ofDays(29))))
        .singleElement()
        .asString()
        .startsWith("\"One\" expires on");
    assertThat(root.warnings(end.plusSeconds(1))).singleElement().asString().contains("expired on");
    assertThat(root.warnings(Instant.EPOCH)).singleElement().asString().contains("not valid until");
    assertThat(server.warnings(Instant.now())).singleElement().asString().contains("is not a CA");
    assertThat(plain.warnings(Instant.now()))
        .singleElement()
        .asString()
        .contains("lacks the Key Usage");
  }

  @Test
  void warnsOfARootThatStrictVerificationRefuses() throws IOException {
    String request = "req -x509 -days 365 -key $KEY -subj /CN=Lax";
    String extensions = " -addext basicConstraints=CA:TRUE -addext keyUsage=critical,keyCertSign";

    assertThat(
            new CaCertificate(read(openssl(request + extensions)).get(0)).warnings(Instant.now()))
        .singleElement()
        .asString()
        .contains("not marked critical");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/CN=Plain",
        "/C=DE/O=  Two   Spaces /CN=MiXed",
        "/CN=Főtanúsítvány É",
        "/O=A name whose encoding needs more than one byte for its length+OU=because it has over 127 bytes in one set+CN=of three attributes",
        "/DC=com/O=b+CN=a/emailAddress=A@example.com"
      })
  void hashesASubjectAsOpensslDoes(String subject) throws IOException {
    byte[] pem =
        openssl(
            "req -x509 -utf8 -key $KEY -subj '%s' | openssl x509 -subject_hash".formatted(subject));
    assertThat(new String(pem, UTF_8))
        .startsWith(new CaCertificate(read(pem).get(0)).subjectHash() + "\n");
  }

  private static List<X509Certificate> read(byte[] content) throws IOException {
    return CertificateFile.read(Files.write(directory.resolve("root.any"), content), "root.any");
  }

  private static Arguments form(String name, Object content, Object expected) {
    return Arguments.of(
        name, content instanceof String text ? text.getBytes(UTF_8) : content, expected);
  }

  private static byte[] openssl(String arguments) throws IOException {
    Path output = directory.resolve("output");
    String script = "ONE=$1 TWO=$2 KEY=$3; { openssl %s; } >\"$0\"".formatted(arguments);
    Shell.output(
        "sh",
        "-ec",
        script,
        output.toString(),
        one.rootFile().toString(),
        two.rootFile().toString(),
        one.rootKeyFile().toString());
    return Files.readAllBytes(output);
  }
}
