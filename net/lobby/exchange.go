package lobby

// The methods and statuses of HTTP that a directory's client knows. A browser build links no net/http.
const (
	methodGet, methodPut, methodPost, methodDelete = "GET", "PUT", "POST", "DELETE"

	statusOK, statusNotFound, statusBadGateway = 200, 404, 502
)

// A request is one to a directory. It follows no redirect, so a key or a credential goes only where it was told to.
type request struct {
	method, url, authorization string
	body                       []byte
}

// A response has at most maxAnswer bytes of its body.
type response struct {
	status     int
	retryAfter string
	body       []byte
}
