"""Signing up, logging in, and who is calling."""

import hashlib
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from expenses.database import Login, User, engine

router = APIRouter()


def open_session():
    with Session(engine) as session:
        yield session


Database = Annotated[Session, Depends(open_session)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Credentials(BaseModel):
    name: str = Field(pattern="^[a-z]{1,20}$")
    password: str = Field(min_length=8)


def hash_password(password, salt):
    # A low cost, because scenarios sign up many users. Raise n for real passwords.
    return hashlib.scrypt(password.encode(), salt=salt, n=2**10, r=8, p=1)


def hash_token(token):
    return hashlib.sha256(token.encode()).hexdigest()


def new_token(database, user):
    token = secrets.token_hex(16)
    database.add(Login(token_hash=hash_token(token), user_id=user.id))
    database.commit()
    return {"token": token}


def caller_id(database: Database, bearer: Bearer):
    login = bearer and database.get(Login, hash_token(bearer.credentials))
    if not login:
        raise HTTPException(401, "Log in first.")
    return login.user_id


Caller = Annotated[int, Depends(caller_id)]


@router.post("/users", status_code=201)
def sign_up(given: Credentials, database: Database):
    salt = secrets.token_bytes(16)
    user = User(name=given.name, salt=salt, password_hash=hash_password(given.password, salt))
    database.add(user)
    try:
        database.flush()
    except IntegrityError:
        raise HTTPException(409, "That name is taken.") from None
    return new_token(database, user)


@router.post("/login")
def log_in(given: Credentials, database: Database):
    user = database.scalar(select(User).where(User.name == given.name))
    if not user or not secrets.compare_digest(user.password_hash, hash_password(given.password, user.salt)):
        raise HTTPException(401, "Wrong name or password.")
    return new_token(database, user)
