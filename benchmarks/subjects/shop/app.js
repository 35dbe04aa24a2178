// A shop whose customers are known by a cookie: stock, a cart filled by lists, and orders.
const http = require("node:http");

const FREE_FROM = 5000, SHIPPING = 490;
const products = new Map(), orders = new Map(), sessions = new Map(), carts = new Map();

function need(value, status) {
  if (!value) throw { status };
  return value;
}
const isCount = (value, least) => Number.isInteger(value) && value >= least && value <= 1e6;
const customer = (request) => need(sessions.get(/sid=(\w+)/.exec(request.headers.cookie)?.[1]), 401);
const product = (id) => need(products.get(Number(id)), 404);

function priced(cart) {
  const lines = [...cart].map(([id, count]) => ({ product: id, count }));
  const sum = lines.reduce((sum, line) => sum + product(line.product).price * line.count, 0);
  return { lines, total: sum + (sum === 0 || sum >= FREE_FROM ? 0 : SHIPPING) };
}

let last = 0;
const routes = {
  "POST /session"(request, body, _, response) {
    need(typeof body?.name === "string" && body.name, 422);
    const sid = Math.random().toString(36).slice(2);
    sessions.set(sid, body.name);
    if (!carts.has(body.name)) carts.set(body.name, new Map());
    response.setHeader("Set-Cookie", `sid=${sid}; Path=/; HttpOnly`);
    return [204];
  },
  "POST /products"(_, body) {
    need(isCount(body?.price, 1) && isCount(body.stock, 0), 422);
    products.set(++last, { id: last, price: body.price, stock: body.stock });
    return [201, product(last)];
  },
  "GET /products/*": (_, __, id) => [200, product(id)],
  "DELETE /products/*"(_, __, id) {
    products.delete(product(id).id);
    for (const cart of carts.values()) cart.delete(Number(id));
    return [204];
  },
  "GET /cart": (request) => [200, priced(carts.get(customer(request)))],
  "POST /cart"(request, body) {
    const cart = carts.get(customer(request));
    need(Array.isArray(body?.lines) && body.lines.every((line) => isCount(line?.product, 0) && isCount(line.count, 1)), 422);
    for (const line of body.lines) product(line.product);
    for (const line of body.lines) cart.set(line.product, (cart.get(line.product) ?? 0) + line.count);
    return [200, priced(cart)];
  },
  "POST /orders"(request) {
    const name = customer(request), cart = carts.get(name), order = priced(cart);
    need(cart.size, 409);
    for (const [id, count] of cart) need(product(id).stock >= count, 409);
    for (const [id, count] of cart) product(id).stock -= count;
    cart.clear();
    orders.set(++last, { ...order, name, open: true });
    return [201, { id: last, total: order.total }];
  },
  "DELETE /orders/*"(request, _, id) {
    const name = customer(request), order = need(orders.get(Number(id)), 404);
    need(order.name === name, 403);
    need(order.open, 409);
    order.open = false;
    for (const line of order.lines) if (products.has(line.product)) product(line.product).stock += line.count;
    return [204];
  },
};

function dispatch(request, text, response) {
  const [, kind, ...ids] = request.url.split("?")[0].split("/");
  const path = `/${kind}${"/*".repeat(ids.length)}`;
  const methods = Object.keys(routes).map((key) => key.split(" ")).filter((key) => key[1] === path).map((key) => key[0]);
  response.setHeader("Allow", need(methods.join(", "), 404));
  let body;
  try { body = JSON.parse(text); } catch {}
  return need(routes[`${request.method} ${path}`], 405)(request, body, ids[0], response);
}

http.createServer(async (request, response) => {
  let text = "", status, body;
  for await (const chunk of request.setEncoding("utf8")) text += chunk;
  try {
    [status, body] = dispatch(request, text, response);
  } catch (error) {
    [status, body] = [error.status ?? 500, { error: http.STATUS_CODES[error.status ?? 500] }];
  }
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}).listen(process.env.PORT, "127.0.0.1");
