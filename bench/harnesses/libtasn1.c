/* Decodes an X.509 certificate, reads its fields, and encodes a copy. */
#include "harness.h"

#if __has_include(<libtasn1.h>)
#include <libtasn1.h>
#include <stdlib.h>

enum { MAX_BYTES = 8192 };

extern const asn1_static_node pkix_asn1_tab[]; /* From the library's examples. */

static asn1_node definitions;

static const char *const fields[] = {
    "tbsCertificate.version",
    "tbsCertificate.serialNumber",
    "tbsCertificate.issuer.rdnSequence.?1.?1.type",
    "tbsCertificate.validity.notBefore",
    "tbsCertificate.validity.notBefore.utcTime",
    "tbsCertificate.validity.notAfter.generalTime",
    "tbsCertificate.subject.rdnSequence.?LAST.?1.value",
    "tbsCertificate.subjectPublicKeyInfo.subjectPublicKey",
    "tbsCertificate.extensions.?1.critical",
    "tbsCertificate.extensions.?LAST.extnValue",
    "signatureAlgorithm.algorithm",
    "signature",
};

static void read_fields(asn1_node certificate, const uint8_t *der, int size)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        uint8_t value[MAX_BYTES];
        int length = sizeof value, start, end;
        asn1_read_value(certificate, fields[i], value, &length);
        asn1_der_decoding_startEnd(certificate, der, size, fields[i], &start, &end);
    }
}

static void encode_copy(asn1_node certificate)
{
    uint8_t der[MAX_BYTES];
    int size = sizeof der;
    char message[ASN1_MAX_ERROR_DESCRIPTION_SIZE];
    asn1_node copy = asn1_dup_node(certificate, "");
    asn1_der_coding(copy, "", der, &size, message);
    asn1_delete_structure(&copy);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    if (asn1_array2tree(pkix_asn1_tab, &definitions, NULL) != ASN1_SUCCESS)
        exit(1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    asn1_node certificate = NULL;
    char message[ASN1_MAX_ERROR_DESCRIPTION_SIZE];
    if (asn1_create_element(definitions, "PKIX1Implicit88.Certificate", &certificate))
        return 0;
    if (asn1_der_decoding(&certificate, data, (int)size, message) == ASN1_SUCCESS) {
        read_fields(certificate, data, (int)size);
        encode_copy(certificate);
    }
    asn1_delete_structure(&certificate);
    return 0;
}
#endif
