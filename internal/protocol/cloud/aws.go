package cloud

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/logging"
	"github.com/callpact/callpact/internal/base/value"
)

// BedrockKey holds a key that stands in for a signature.
const BedrockKey = "AWS_BEARER_TOKEN_BEDROCK"

// someRegion is for a server that is not AWS's, or that is never reached.
const someRegion = "us-east-1"

type awsAccount struct {
	getenv Getenv
	// origin has a place for the region.
	service, origin string
	config          func() (aws.Config, error)
}

// Bedrock returns the account for Bedrock's runtime.
func Bedrock(getenv Getenv) Account {
	return newAWS(getenv, "bedrock", "https://bedrock-runtime.%s.amazonaws.com")
}

// Mantle returns the account for Bedrock's endpoint for OpenAI's and Anthropic's protocols.
func Mantle(getenv Getenv) Account {
	return newAWS(getenv, "bedrock-mantle", "https://bedrock-mantle.%s.api.aws")
}

func newAWS(getenv Getenv, service, origin string) Account {
	load := func() (aws.Config, error) {
		return config.LoadDefaultConfig(context.Background(), config.WithLogger(logging.Nop{}))
	}
	return &awsAccount{getenv, service, origin, sync.OnceValues(load)}
}

var signedRegion = regexp.MustCompile(`Credential=[^/]*/\d+/([^/]+)/`)

// IsSigned reports whether a request has one of AWS's signatures, which holds for one host and body only.
func IsSigned(header http.Header) bool {
	return strings.HasPrefix(header.Get("Authorization"), "AWS4-")
}

// Locate prefers the region that a client signed for, since its code may have chosen that.
func (a *awsAccount) Locate(_ context.Context, path string, header http.Header) (Place, error) {
	place := Place{Path: path, region: a.getenv.first("AWS_REGION", "AWS_DEFAULT_REGION")}
	if signed := signedRegion.FindStringSubmatch(header.Get("Authorization")); signed != nil {
		place.region = signed[1]
	}
	if place.region == "" {
		settings, err := a.config()
		if err != nil {
			return place, fmt.Errorf("AWS's settings cannot be read: %w; check AWS_PROFILE", err)
		}
		place.region = settings.Region
	}
	if regionName.MatchString(place.region) {
		place.Origin = fmt.Sprintf(a.origin, place.region)
	}
	return place, nil
}

func (a *awsAccount) Sign(request *http.Request, body string, place Place) ([]string, error) {
	if key := a.getenv.first(BedrockKey); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
		return []string{key}, nil
	}
	settings, err := a.config()
	var given aws.Credentials
	if err == nil {
		given, err = settings.Credentials.Retrieve(request.Context())
	}
	if err != nil {
		const words = "no AWS credentials were found (%w); set AWS_PROFILE, AWS_ACCESS_KEY_ID with its secret, or %s"
		return nil, fmt.Errorf(words, err, BedrockKey)
	}
	sum := sha256.Sum256([]byte(body))
	region := cmp.Or(place.region, someRegion)
	err = v4.NewSigner().SignHTTP(request.Context(), given, request, hex.EncodeToString(sum[:]), a.service, region, time.Now())
	return []string{given.AccessKeyID, given.SecretAccessKey, given.SessionToken}, err
}

func (a *awsAccount) Remedy() string {
	return "check that " + BedrockKey + " or your AWS credentials are valid, and may use this model in this region"
}

// AWSStandIns returns the variables with which a client of Bedrock needs no account. A key would not do, since boto3
// sends none without TLS. Unless the program is isolated, they are only its last resort, by a URL where AWSToken answers.
func AWSStandIns(getenv Getenv, token, tokenURL string, isIsolated bool) []string {
	if isIsolated {
		return []string{"AWS_ACCESS_KEY_ID=" + token, "AWS_SECRET_ACCESS_KEY=" + token, "AWS_EC2_METADATA_DISABLED=true"}
	}
	return getenv.unlessSet(tokenURL, "AWS_CONTAINER_CREDENTIALS_FULL_URI")
}

// AWSRegion returns the variables that give a client some region, where it has none.
func AWSRegion(getenv Getenv) []string {
	return getenv.unlessSet(cmp.Or(getenv.first("AWS_REGION"), someRegion), "AWS_REGION", "AWS_DEFAULT_REGION")
}

// AWSToken is the body that grants credentials.
func AWSToken(token string) string {
	expiry := time.Now().Add(24 * time.Hour).UTC().Format(time.RFC3339)
	return value.NewObject("AccessKeyId", token, "SecretAccessKey", token, "Token", token, "Expiration", expiry).JSON()
}
